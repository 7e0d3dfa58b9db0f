import { byId, h, icon } from "../dom.js";
import { deals } from "../standings.js";
import { named } from "../words.js";
import { control, desk, draw, send } from "./desk.js";
import { askFirst, closeAfter, openDialog } from "./dialog.js";
import { choiceField, textField } from "./fields.js";

/** The ids in the order tapped, while the hub has not caught up with the arrows. */
let tapped = null;

function inSeatOrder() {
  const { players } = desk.state.game;
  if (!tapped) return players;
  return [...players].sort((a, b) => tapped.indexOf(a.id) - tapped.indexOf(b.id));
}

async function moveSeat(player, by) {
  const alreadySending = Boolean(tapped);
  const ids = inSeatOrder().map((each) => each.id);
  const from = ids.indexOf(player.id);
  const to = (from + by + ids.length) % ids.length;
  [ids[from], ids[to]] = [ids[to], ids[from]];
  tapped = ids;
  draw();
  byId(`move_${player.id}_${by}`).focus(); // so that a key pressed again moves the same player
  if (alreadySending) return;
  let sent = null;
  while (sent !== tapped) {
    sent = tapped;
    if (!(await send("PUT", "/api/seats", { players: sent }))) break;
  }
  tapped = null;
  draw();
}

function leave(player) {
  const { needs, players } = desk.state.game;
  const go = () => send("DELETE", `/api/players/${player.id}`);
  const others = players.filter((each) => !each.out && each.id !== player.id);
  if (!needs.knockout || others.length > 1) return go().then((done) => done && openPlayers());
  const text = [
    "If ",
    named(player.name),
    " leaves, ",
    named(others[0].name),
    " is the last one in, and wins.",
  ];
  askFirst("End the game?", text, "Leave and end it", () => closeAfter(go()));
}

function openPlayer(player) {
  const draft = { name: player.name, button: player.button };
  const change = (method, to, body) => async () => (await send(method, to, body)) && openPlayers();
  const seats = desk.state.table.buttons.filter((name) => name !== "go");
  const sitter = (name) => desk.state.game.players.find((each) => each.button === name);
  const seat = (name) => [name, sitter(name) ? `${name} (${sitter(name).name})` : `${name} (free)`];
  const sit = () =>
    draft.button === player.button || !draft.button
      ? openPlayers()
      : change("PUT", "/api/seat-button", { player: player.id, button: draft.button })();
  const rename = () => change("PUT", `/api/players/${player.id}`, { name: draft.name })();
  const isPlaying = () =>
    !desk.state.game.over && desk.state.game.players.some(({ id }) => id === player.id);
  openDialog(named(player.name), () => [
    h(
      "form.inline",
      textField("Name", draft, "name"),
      control("Rename", rename, { type: "submit" }),
    ),
    isPlaying() && [
      seats.length > 0 &&
        h(
          "form.inline",
          choiceField("Seat button", draft, "button", [
            ...(player.button ? [] : [["", "None"]]),
            ...seats.map(seat),
          ]),
          control("Sit here", sit, { type: "submit" }),
        ),
      !player.out && control("Make dealer", change("PUT", "/api/dealer", { dealer: player.id })),
      control("Leave the game", () => leave(player)),
    ],
    control("Back to the players", openPlayers, { class: "quiet" }),
  ]);
}

function seatRow(player) {
  const arrow = (sign, way, by) =>
    h(
      "button",
      {
        type: "button",
        id: `move_${player.id}_${by}`,
        "aria-label": `Move ${player.name} ${way}`,
        onclick: () => moveSeat(player, by),
      },
      sign,
    );
  const about = [
    named(player.name),
    deals(desk.state.game, player) && h("span.tag.green", icon("cards"), "deals"),
    player.button && h("span.tag", "◉ ", named(player.button)),
  ];
  return h(
    "li",
    control(about, () => openPlayer(player), { class: "seat" }),
    arrow("↑", "up", -1),
    arrow("↓", "down", 1),
  );
}

function seating({ departed }, draft) {
  async function join(name) {
    if (await send("POST", "/api/players", { name })) draft.name = "";
    draw();
  }
  return [
    h("p.soft", "Tap a name to rename them, give them a button or the deal, or let them leave."),
    h("ol.stack.seats", inSeatOrder().map(seatRow)),
    h(
      "form.inline",
      textField("Someone new", draft, "name"),
      control("Join", () => join(draft.name ?? ""), { type: "submit" }),
    ),
    departed.map(({ name }) =>
      control(h("span", "Bring ", named(name), " back"), () => join(name)),
    ),
  ];
}

const afterTheGame = ({ players, departed }) => [
  h("p.soft", "Tap a name to mend it, here and in the hall of fame."),
  [...players, ...departed].map((each) =>
    control(named(each.name), () => openPlayer(each), { class: "seat" }),
  ),
];

export function openPlayers() {
  const draft = {};
  openDialog("Players and seats", () => {
    const { game } = desk.state;
    return game && (game.over ? afterTheGame(game) : seating(game, draft));
  });
}
