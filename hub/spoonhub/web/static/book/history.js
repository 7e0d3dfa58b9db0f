import { api } from "../api.js";
import { byId, h, icon, patch } from "../dom.js";
import { complain, control, desk, draw, send, watch } from "../keeper/desk.js";
import { askFirst, closeAfter } from "../keeper/dialog.js";
import { nameList } from "../winner.js";
import { counted, duration, named } from "../words.js";

const COLUMNS = ["Player", "Wins", "Games", "Trophies", "Early grabs", "Longest sneak"];
let book = null;

function fame() {
  if (!book.players.length) {
    return h("p.card", "Finish a game to get in. Simulated games do not count.");
  }
  const row = ({ name, wins, games, trophies, premature, longest_sneak_ms: sneak }) =>
    h(
      "tr",
      h("th", { scope: "row" }, named(name)),
      h("td", h("b", wins), wins > 0 && wins === book.players[0].wins && icon("trophy")),
      [games, trophies, premature, sneak ? duration(sneak) : "–"].map((each) => h("td", each)),
    );
  const heads = COLUMNS.map((name) => h("th", { scope: "col" }, name));
  return h(
    "section.card.scrolls",
    { tabindex: 0, "aria-label": "Players" },
    h("table.fame", h("thead", h("tr", heads)), h("tbody", book.players.map(row))),
  );
}

async function resume(game) {
  if (await send("POST", `/api/games/${game.id}/resume`)) location.assign("/score");
}

function remove(game) {
  const text = "It leaves this list, the hall of fame and the exports.";
  const sure = () => closeAfter(send("DELETE", `/api/games/${game.id}`));
  askFirst("Remove this game?", text, "Remove it", sure);
}

function entry(game) {
  const names = (wanted) => nameList(game.players.filter(wanted).map((each) => each.name));
  const current = game.id === desk.state.game?.id;
  const day = new Date(game.started_at).toLocaleDateString([], { dateStyle: "medium" });
  const facts = [day, counted(game.rounds, "round"), game.simulated && "simulated"];
  const unfinished = current ? "On the table" : "Put aside";
  return h(
    "li.card.stack",
    { "data-key": game.id },
    h("h3", h("bdi", game.title), " ", h("small.soft", facts.filter(Boolean).join(" · "))),
    h("p", h("b", game.over ? [icon("trophy"), names((each) => each.won), " won"] : unfinished)),
    h("p.soft", names(Boolean)),
    h(
      "div.row",
      h("a.button", { href: `/sheet?game=${game.id}` }, "Sheet"),
      desk.paired && [
        !current && control(game.over ? "Bring back" : "Resume", () => resume(game)),
        control("Remove", () => remove(game), { class: "quiet" }),
      ],
    ),
  );
}

async function earlier() {
  const shown = book;
  const page = await api("GET", `/api/games?before=${shown.games[shown.games.length - 1].id}`);
  book = { ...shown, games: [...shown.games, ...page.games], more: page.more };
  draw();
}

const history = () => [
  h("h1", "Hall of fame"),
  fame(),
  h("h2", "Past games"),
  book.games.length ? h("ol.stack.games", book.games.map(entry)) : h("p.card", "None yet."),
  book.more && control("Earlier games", () => earlier().catch(complain)),
  h(
    "div.row",
    h("a.button", { href: "/api/export.csv", download: true }, "Export as CSV"),
    h("a.button", { href: "/api/export.json", download: true }, "Export as JSON"),
  ),
];

async function load(before, state) {
  if (before?.version === state.version && book) return;
  const [famous, past] = await Promise.all([api("GET", "/api/fame"), api("GET", "/api/games")]);
  if (desk.state.version === state.version) book = { ...famous, ...past };
  draw();
}

desk.paired = Boolean(byId("main").dataset.paired);
desk.render = () => patch(byId("main"), book && history());
watch((before, state) => load(before, state).catch(complain));
