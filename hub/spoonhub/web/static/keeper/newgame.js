import { api } from "../api.js";
import { h, icon } from "../dom.js";
import { counted, named } from "../words.js";
import { complain, control, desk, draw, hold, say, send } from "./desk.js";
import { textField } from "./fields.js";
import { asRequest, houseRules, ownRules } from "./houserules.js";

const MOST_REMEMBERED = 16;
const MAKE_BELIEVE = ["Ann", "Bo", "Cy", "Di"];

let draft = null;
let opening = false;

export const isSettingUp = () => Boolean(draft);

export function cancelNewGame() {
  draft = null;
}

const onOffer = (count) => api("GET", `/api/presets?players=${count}`);

/** Start from the last game's players and rules. */
export async function setUpNewGame() {
  if (opening) return;
  opening = true;
  try {
    const { games } = await api("GET", "/api/games");
    const { mode: lastMode, rules = {}, players = [] } = desk.state.game ?? games[0] ?? {};
    const seated = players.filter((each) => !each.left).map((each) => each.name);
    const { presets, modes } = await onOffer(seated.length);
    const mode = lastMode ?? presets[0].mode;
    const charted = presets.find((preset) => preset.mode === mode).rounds?.[0];
    const referee = rules.referee ?? "relaxed";
    draft = {
      players: seated,
      known: [...new Set(games.flatMap((game) => game.players.map((each) => each.name)))],
      presets,
      modes,
      mode,
      // Rounds that came from the chart must follow it when the players change.
      rules: ownRules(modes[mode], {
        ...rules,
        rounds: rules.rounds === charted ? null : rules.rounds,
      }),
      lives: Object.assign(Object.create(null), rules.extra_lives),
      referee,
      earliest_s: referee === "relaxed" ? "" : rules.earliest_grab_ms / 1000,
    };
    desk.dialog = null;
    hold();
  } catch (error) {
    complain(error);
  }
  opening = false;
}

const sameName = (a, b) => a.toLowerCase() === b.toLowerCase();

async function seat(players) {
  const mine = draft;
  mine.players = players;
  say("");
  const { presets } = await onOffer(players.length).catch(() => mine);
  if (mine.players === players) mine.presets = presets;
  draw();
}

/** Seat the name in the field, if there is one, and say whether all is well. */
function addTyped() {
  const name = draft.typed?.trim();
  if (name && draft.players.some((each) => sameName(each, name))) {
    say("Two players have that name; add an initial to one.");
    return false;
  }
  draft.typed = "";
  if (name) seat([...draft.players, name]);
  return true;
}

async function start() {
  if (addTyped() && (await send("POST", "/api/games", asRequest(draft)))) {
    draft = null;
    draw();
  }
}

function whoPlays() {
  const { players, known } = draft;
  const chip = (name, label, sign, next, kind) =>
    h(
      "button.chip",
      { type: "button", class: kind, "aria-label": `${label} ${name}`, onclick: () => seat(next) },
      named(name),
      sign,
    );
  const others = known.filter((name) => !players.some((each) => sameName(each, name)));
  const onsubmit = (event) => {
    event.preventDefault();
    addTyped();
    event.target.elements[0].focus();
  };
  return h(
    "section.card.stack",
    h("h2", "Who’s playing?"),
    h(
      "form.inline",
      { onsubmit },
      textField("Names, in seat order", draft, "typed", { maxlength: 80 }),
      h("button", "Add"),
    ),
    h(
      "div.row",
      players.map((name) => {
        const rest = players.filter((each) => each !== name);
        return chip(name, "Remove", "×", rest, "chosen");
      }),
      others.slice(0, MOST_REMEMBERED).map((name) => chip(name, "Add", "+", [...players, name])),
      !players.length &&
        desk.state.table.sensors === "simulated" &&
        h("button", { type: "button", onclick: () => seat(MAKE_BELIEVE) }, "Make up four players"),
    ),
  );
}

function length({ rounds, mode }) {
  if (!rounds) return `${draft.modes[mode].players.join(" to ")} players`;
  const [fewest, most] = rounds;
  return fewest === most ? counted(most, "round") : `${fewest} to ${most} rounds`;
}

function whichGame() {
  const rulesOf = (preset) => ownRules(draft.modes[preset.mode], preset.rules);
  const isChosen = (preset) =>
    preset.mode === draft.mode && JSON.stringify(rulesOf(preset)) === JSON.stringify(draft.rules);
  const choice = (preset) => {
    const onclick = () => {
      Object.assign(draft, { mode: preset.mode, rules: rulesOf(preset) });
      say("");
    };
    return h(
      "button.preset",
      { type: "button", "aria-pressed": isChosen(preset), onclick },
      icon(draft.modes[preset.mode].icon),
      h("span", preset.name, " ", h("small", length(preset))),
    );
  };
  const own = `Your own house rules${draft.rules.word ? `, spelling ${draft.rules.word}` : ""}.`;
  const referee = draft.referee !== "relaxed" && ` The referee is ${draft.referee}.`;
  return h(
    "section.card.stack",
    h("h2", "Which game?"),
    h("div.presets", draft.presets.map(choice)),
    h("p", draft.presets.find(isChosen)?.about ?? own, referee),
    houseRules(draft),
  );
}

export function newGame() {
  const { game, table } = desk.state;
  const back = () => {
    draft = null;
    hold();
  };
  return h(
    "div.stack.setting-up",
    whoPlays(),
    whichGame(),
    game && !game.over && h("p.soft", "The game on the table is put aside, to resume any time."),
    h(
      "div.actions",
      (game || table.sensors === "none") && control("Back", back),
      control("Start the game", start, { class: "primary" }),
    ),
  );
}
