import { api } from "../api.js";
import { byId, h, icon, patch } from "../dom.js";
import { control, desk, draw } from "../keeper/desk.js";
import { reportLink } from "../keeper/report.js";
import { fitted } from "../names.js";
import { winner } from "../winner.js";
import { aboutGame, keepsPoints, signed } from "../words.js";
import { pointsChart } from "./chart.js";
import { keepLoaded } from "./loading.js";
import { mendName, wayBack } from "./mending.js";
import { openRound } from "./round.js";

const asked = Number(new URLSearchParams(location.search).get("game"));
const ROUND_REM = 5.5; // the round's column, and the page's margins
const PLAYER_REM = 4;
let game = null;
let version = null;

/** With more players than fit across, each round's scores wrap, under their names. */
function wraps(players) {
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  return ROUND_REM + players.length * PLAYER_REM > byId("main").clientWidth / rem;
}

function cell(round, player, label) {
  const after = round.standings.find((each) => each.id === player.id);
  if (!after?.played) return h("td.soft", label, after && h("small", "out"));
  const { spoonless, premature, trophy, sporks = [] } = round.ruling;
  const badge = (drawing, text) => [icon(drawing), h("span.unseen", text)];
  const early = premature === player.name && h("small", "⚠ early");
  if (keepsPoints(game)) {
    return h(
      "td",
      label,
      h("b", signed(after.points)),
      trophy === player.name && badge("trophy", " trophy"),
      sporks.includes(player.name) && badge("spork", " spork"),
      early,
    );
  }
  if (!early && spoonless !== player.name)
    return h("td.soft", label, h("bdi", after.letters || "·"));
  return h(
    "td.hit",
    label,
    h("b", h("bdi", after.letters || "✕")),
    after.out && h("small", "out"),
    early,
  );
}

function row(round, players, labelled) {
  const label = (player) =>
    labelled && h("div.whose", fitted(player.name, players, { wraps: true }));
  const onclick = () => openRound(() => ({ game, version }), round);
  const note = round.counts === "nothing" ? "No longer counts" : round.ruling.void && "Void";
  return h(
    "tr",
    { onclick },
    h(
      "th",
      { scope: "row" },
      h("button", { type: "button", "aria-label": `Round ${round.number}` }, round.number),
      round.counts === "partly" && h("small", "counts in part"),
    ),
    note
      ? h("td.soft.note", { colspan: players.length }, note)
      : players.map((player) => cell(round, player, label(player))),
  );
}

function rounds() {
  if (!game.rounds.length) return h("p.card", "No round has been scored yet.");
  const players = [...game.players, ...game.departed];
  const wrapped = wraps(players);
  const head = (player) => h("th", { scope: "col" }, fitted(player.name, players, { wraps: true }));
  const figures = keepsPoints(game) ? "total points" : game.word.length > 0 && "letters so far";
  return [
    h(
      "p.soft",
      figures && `Running totals: each player’s ${figures} after that round. `,
      `Newest first. Tap a round to ${desk.paired ? "correct it" : "see more"}.`,
    ),
    h(
      "section.card.ruled",
      { "aria-label": "Rounds" },
      h(
        "table.sheet",
        { class: wrapped && "wrapped" },
        !wrapped && h("thead", h("tr", h("th", { scope: "col" }, "Round"), players.map(head))),
        h("tbody", game.rounds.map((round) => row(round, players, wrapped)).reverse()),
      ),
    ),
  ];
}

function sheet() {
  if (!game) {
    return [
      h("h1", "Score sheet"),
      !asked && desk.state && !desk.state.game && h("p.card", "No game yet."),
    ];
  }
  return [
    h("h1", "Score sheet ", h("small.soft", aboutGame(game))),
    wayBack(),
    game.over && winner(game),
    keepsPoints(game) && pointsChart(game),
    rounds(),
    desk.paired && control("Mend a name", () => mendName(game)),
    reportLink("games", game.id),
  ];
}

function load(state) {
  const id = asked || state.game?.id;
  return id ? api("GET", `/api/games/${id}`) : null;
}

desk.paired = Boolean(byId("main").dataset.paired);
desk.render = () => patch(byId("main"), sheet());
keepLoaded(load, (...loaded) => {
  [game, version] = loaded;
});
addEventListener("resize", draw);
