import { h, icon } from "./dom.js";
import { fitted } from "./names.js";
import { counted, keepsPoints, named, signed } from "./words.js";

/** A player's letters as tiles, or their points. */
export function tally(game, player) {
  if (keepsPoints(game)) {
    return h("b.points", signed(player.points), h("span.unseen", " points"));
  }
  // In sudden death no more letters are given, so none is shown as spare.
  const word = game.sudden_death ? game.word.slice(0, player.strikes) : game.word;
  if (!word.length) return h("span.still", !player.out && icon("spoon"));
  return h(
    "bdi.letters",
    {
      role: "img",
      "aria-label": player.letters ? `has ${player.letters}` : "no letters",
      style: { "--letters": game.word.length },
    },
    word.map((letter, at) => (at < player.strikes ? h("b.got", letter) : h("b", "\u00a0"))),
  );
}

// In sudden death it is true of everyone, and the heading says so.
export const onTheBrink = (game, player) => player.at_risk && !game.sudden_death;

export const deals = (game, player) => !game.over && player.name === game.dealer;

function tags(game, player) {
  return [
    game.winners.includes(player.name) && h("span.tag.gold", icon("trophy"), "wins"),
    deals(game, player) && h("span.tag.green", icon("cards"), "deals"),
    onTheBrink(game, player) && h("span.tag.red", "1 from out"),
    player.out && h("span.tag", "out"),
    player.lives > 0 && h("span.tag", `♥ ${counted(player.lives, "life", "lives")}`),
    player.trophies > 0 &&
      h("span.tag", icon("trophy"), player.trophies, h("span.unseen", " trophies")),
    player.button && !game.over && !player.out && h("span.tag.fine", "◉ ", named(player.button)),
  ];
}

export function standings(game) {
  const ranked = [...game.players].sort((a, b) => a.rank - b.rank);
  const columns = ranked.length > 12 ? 2 : 1;
  return h(
    "ol.standings",
    {
      "aria-label": "Standings",
      class: [columns > 1 && "crowd", ranked.length < 8 && "few"],
      style: { "--rows": Math.ceil(ranked.length / columns) },
    },
    ranked.map((player) =>
      h(
        "li",
        { class: [player.out && "out", onTheBrink(game, player) && "brink"] },
        h(
          "span.who",
          { class: player.name.length > 13 && "long" },
          fitted(player.name, game.players),
          h("span.tags", tags(game, player)),
        ),
        tally(game, player),
      ),
    ),
  );
}
