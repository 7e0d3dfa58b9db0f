import { api } from "../api.js";
import { byId, h, icon, patch } from "../dom.js";
import { complain, desk, draw, watch } from "../keeper/desk.js";
import { reportLink } from "../keeper/report.js";
import { winner } from "../winner.js";
import { aboutGame, keepsPoints, named, signed } from "../words.js";
import { pointsChart } from "./chart.js";
import { openRound } from "./round.js";

const asked = Number(new URLSearchParams(location.search).get("game"));
let game = null;

const canCorrect = () => desk.paired && game.id === desk.state.game?.id;

function cell(round, player) {
  const after = round.standings.find((each) => each.id === player.id);
  if (!after?.played) return h("td");
  const { spoonless, premature, trophy, sporks = [] } = round.ruling;
  const badge = (drawing, text) => [icon(drawing), h("span.unseen", text)];
  const early = premature === player.name && h("small", "⚠ early");
  if (keepsPoints(game)) {
    return h(
      "td",
      h("b", signed(after.points)),
      trophy === player.name && badge("trophy", " trophy"),
      sporks.includes(player.name) && badge("spork", " spork"),
      early,
    );
  }
  if (!early && spoonless !== player.name) return h("td.soft", h("bdi", after.letters || "·"));
  return h("td.hit", h("b", h("bdi", after.letters || "✕")), after.out && h("small", "out"), early);
}

function row(round, players) {
  const onclick = () => openRound(game, round, canCorrect());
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
      : players.map((player) => cell(round, player)),
  );
}

function rounds() {
  if (!game.rounds.length) return h("p.card", "No round has been scored yet.");
  const players = [...game.players, ...game.departed];
  const heads = players.map((player) => h("th", { scope: "col" }, named(player.name)));
  return [
    h("p.soft", `Newest first. Tap a round to ${canCorrect() ? "correct it" : "see more"}.`),
    h(
      "section.card.scrolls",
      { tabindex: 0, "aria-label": "Rounds" },
      h(
        "table.sheet",
        h("thead", h("tr", h("th", { scope: "col" }, "Round"), heads)),
        h("tbody", game.rounds.map((round) => row(round, players)).reverse()),
      ),
    ),
  ];
}

function sheet() {
  if (!game) {
    return [h("h1", "Score sheet"), !asked && !desk.state.game && h("p.card", "No game yet.")];
  }
  return [
    h("h1", "Score sheet ", h("small.soft", aboutGame(game))),
    game.over && winner(game),
    keepsPoints(game) && pointsChart(game),
    rounds(),
    reportLink("games", game.id),
  ];
}

async function load(before, state) {
  if (before?.version === state.version && game) return;
  const id = asked || state.game?.id;
  try {
    const loaded = id ? await api("GET", `/api/games/${id}`) : null;
    if (desk.state.version === state.version) game = loaded;
    draw();
  } catch (error) {
    game = null;
    complain(error);
  }
}

desk.paired = Boolean(byId("main").dataset.paired);
desk.render = () => patch(byId("main"), sheet());
watch(load);
