// A game in progress. All above the tiles has a fixed height, so that they never move.

import { h, icon } from "../dom.js";
import { firstSpoon } from "../drawing.js";
import { fitted } from "../names.js";
import { photoFinish } from "../photo.js";
import { deals, onTheBrink, standings, tally } from "../standings.js";
import { claimsCall, isAlarm, questions, said, waitingRounds } from "../words.js";
import { control, desk, isHeld, send } from "./desk.js";
import { shownScramble, showScramble } from "./draft.js";
import { notices } from "./notices.js";
import { padsPanel } from "./pads.js";
import { reportLink } from "./report.js";
import { ACTIONS, question, TILES } from "./ruling.js";
import { simPanel } from "./sim.js";

function lines(scramble) {
  const { game, table } = desk.state;
  if (!scramble) return [table.prompt, game.last?.story];
  const finding = questions(scramble)[0]?.text;
  if (isAlarm(scramble)) return [finding, "Stop! Tap the grabber, or say it was no foul."];
  const rounds = waitingRounds(desk.state);
  const place = rounds.indexOf(scramble) + 1;
  const which =
    place && rounds.length > 1 && `This is ${place} of ${rounds.length} rounds waiting.`;
  const rest = [finding, claimsCall(desk.state), which].filter(Boolean).join(" ");
  return [scramble.headline, rest || table.prompt];
}

function call(scramble) {
  const { game, table } = desk.state;
  const [first, second = ""] = lines(scramble);
  const alarm = isAlarm(scramble);
  const live = table.phase === "live" && !scramble;
  const length = first.length + second.length;
  return h(
    "div.call",
    { role: "status", tabindex: 0, class: [alarm && "alarm", live && "live"] },
    alarm || live ? icon(alarm ? "bell" : "cards") : firstSpoon(scramble),
    h(
      "div",
      { class: length > 100 && "long" },
      h("p.lead", said(first, game)),
      h("p", said(second, game)),
    ),
  );
}

let tapped = null;

function tile(player, asked) {
  const { game } = desk.state;
  const badge = (drawing, text) => [icon(drawing), h("span.unseen", ` ${text} `)];
  const picked = [
    asked.trophy === player.name && badge("trophy", "has the trophy"),
    asked.sporks?.includes(player.id) && badge("spork", "has a spork"),
  ].filter(Boolean);
  const justTapped = isHeld(TILES) && tapped === player.id;
  const brink = onTheBrink(game, player);
  return control(
    [
      fitted(player.name, game.players, { wraps: true }),
      h(
        "span.marks",
        player.out ? " out" : tally(game, player),
        player.lives > 0 && h("small", `♥${player.lives}`),
        brink && h("span.unseen", " 1 from out"),
      ),
      h("span.badges", deals(game, player) && badge("cards", "deals")),
      h("span.badges.picks", picked),
    ],
    () => {
      tapped = player.id;
      asked.answer(player);
    },
    {
      group: TILES,
      disabled: player.out,
      "data-key": player.id,
      "data-means": `${player.id}, picked ${picked.length}`, // a doubled tap must not pick twice
      class: ["tile", brink && "brink", (picked.length > 0 || justTapped) && "picked"],
    },
  );
}

function actions(asked) {
  const { phase } = desk.state.table;
  const post = (path) => () => send("POST", path, {}, ACTIONS);
  const all = [
    ...asked.actions,
    phase === "ready" && { label: "Go", action: post("/api/go"), kind: "primary" },
    phase === "live" && { label: "Stop", action: post("/api/stop"), kind: "stop" },
  ];
  return h(
    "div.actions",
    all
      .filter(Boolean)
      .map(({ label, action, kind }) => control(label, action, { group: ACTIONS, class: kind })),
  );
}

const choice = (shown) => (scramble, at) =>
  control(`${at + 1}. ${scramble.headline}`, () => showScramble(scramble.id), {
    "aria-pressed": scramble === shown,
  });

function waiting(shown) {
  const rounds = waitingRounds(desk.state);
  if (rounds.every((each) => each === shown)) return null;
  return h("section.card.stack.waiting", h("h2", "Waiting for a score"), rounds.map(choice(shown)));
}

/** Doubtful scrambles ask nothing, but the table may know better. */
function setAside(shown) {
  const doubtful = desk.state.table.unscored.filter((each) => each.doubtful && each.lifts.length);
  return (
    doubtful.length > 0 &&
    h(
      "details.card.waiting",
      { "data-key": "aside" },
      h("summary", "Taken for tidying"),
      h(
        "div.stack",
        h("p.soft", "If one was a round, tap it to score it."),
        doubtful.map(choice(shown)),
      ),
    )
  );
}

export function lastPhoto(scramble) {
  const { last } = desk.state.game;
  const shown = scramble ?? last?.scramble;
  return shown && photoFinish(shown, scramble ? null : last, reportLink("scrambles", shown.id));
}

export function play() {
  const { game } = desk.state;
  const scramble = shownScramble();
  const asked = question();
  const { length } = game.players;
  return h(
    "div.play",
    h(
      "div.scoring",
      call(scramble),
      h("h2.question", { id: "question", class: asked.urgent && "urgent" }, asked.text),
      h(
        "div.tiles",
        {
          role: "group",
          "aria-labelledby": "question",
          class: [length > 8 && "many", length > 4 && "several", length > 15 && "crowd"],
        },
        game.players.map((player) => tile(player, asked)),
      ),
      actions(asked),
    ),
    h(
      "div.stack.beside",
      notices(),
      simPanel(),
      waiting(scramble),
      lastPhoto(scramble) ?? standings(game),
      padsPanel(),
      setAside(scramble),
    ),
  );
}
