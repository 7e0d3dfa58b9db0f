// The question that the name tiles answer, and the ruling that the answers add up to.

import { askedScramble, isAlarm, questions, spoonName } from "../words.js";
import { desk, hold, send, surprise } from "./desk.js";

export const ACTIONS = "actions";

/** What has been tapped so far: a `step` other than the usual one, `pads`, `trophy`, `sporks`. */
let draft = {};
let chosen = null;

const isAmending = () => draft.step === "four" || draft.step === "spoonless";

/** The scramble on show: the one that the hub asks about, unless another was chosen. */
export function shownScramble(state = desk.state) {
  if (!state.game || state.game.over) return undefined;
  return state.table.unscored.find((each) => each.id === chosen) ?? askedScramble(state);
}

export function showScramble(id) {
  chosen = id;
  draft = {};
  hold();
}

/** The id of the scramble that an undo has just given back. */
function givenBack(before, { table }) {
  return table.unscored.find((each) => each.id === before.game?.last?.scramble?.id)?.id;
}

/** Half an answer is dropped when its question has gone. A live round ending is no such case. */
export function keepDraftTrue(before, after) {
  if (!before) return;
  const was = shownScramble(before);
  chosen = givenBack(before, after) ?? (before.table.asking === after.table.asking ? chosen : null);
  const is = shownScramble(after);
  const another = was ? was.id !== is?.id || was.overruled !== is.overruled : false;
  const overtaken = !was && is && (isAmending() || isAlarm(is));
  if (before.version !== after.version || another || overtaken) {
    const begun = Object.keys(draft).length > 0;
    draft = {};
    surprise(undefined, begun ? "The game moved on between your taps; start them again." : "");
  } else if (!was && is) surprise(ACTIONS); // Dismiss is now where Stop was
}

/** With no scramble on show, the ruling is about the live round, and ends it. */
export const rule = (ruling, group) =>
  send("POST", "/api/rounds", { ...ruling, scramble: shownScramble()?.id ?? "live" }, group);

function step(next, group = ACTIONS) {
  draft = next;
  hold(group);
}

/** Several put-backs are one grab and its followers, but other findings may tie for first. */
function suspects(scramble) {
  const premature = questions(scramble);
  const tied = premature[0].kind === "put_back" ? premature.slice(0, 1) : premature;
  return [...new Set(tied.map((finding) => finding.pad))];
}

const back = { label: "Back", action: () => step({}) };

function grabber(pads, actions) {
  return {
    text:
      pads?.length === 1
        ? `Who took ${spoonName(shownScramble(), pads[0])}?`
        : "Who grabbed first?",
    urgent: true,
    answer: (player, group) => rule({ premature: player.id }, group),
    actions,
  };
}

function amendment({ last, rules }) {
  const hand = rules.fun_runs ? "the straight" : "four";
  return {
    text: `Who had ${draft.step === "four" ? hand : "no spoon"} in round ${last.number}?`,
    urgent: true,
    answer: (player, group) =>
      send("PUT", `/api/rounds/${last.id}`, { ...last.ruling, [draft.step]: player.id }, group),
    actions: [back],
  };
}

function sporkHolders(game, trophy, scramble) {
  const sporks = draft.sporks ?? [];
  const count = game.sporks > 1 ? ` ${sporks.length} of ${game.sporks}` : "";
  return {
    text: `Who has ${game.sporks > 1 ? "a" : "the"} spork?${count}`,
    trophy,
    sporks,
    answer(player, group) {
      const others = sporks.filter((id) => id !== player.id);
      const next = others.length < sporks.length ? others : [...sporks, player.id];
      if (next.length < game.sporks) return step({ trophy, sporks: next }, group);
      return rule({ trophy, sporks: next, four: trophy === scramble?.four ? trophy : null }, group);
    },
    actions: [{ label: "Change trophy", action: () => step({ step: "trophy" }) }],
  };
}

/** What the last round can still be told, while no other waits. */
function afterthought({ last, needs, rules }) {
  if (last?.counts !== "fully" || last.ruling.void) return null;
  const { premature, spoonless, four } = last.ruling;
  if (premature) {
    const more = needs.roles.includes("spoonless") && !spoonless;
    return more && { label: "Add who had no spoon", action: () => step({ step: "spoonless" }) };
  }
  const label = `Who had ${rules.fun_runs ? "the straight" : "four"}?`;
  return !four && last.scramble?.sneak_ms && { label, action: () => step({ step: "four" }) };
}

/** The question's `text`, what a tile's tap does (`answer`), and the `actions` beside the tiles. */
export function question() {
  const { game } = desk.state;
  const scramble = shownScramble();
  const onScramble = (method, path) => () =>
    send(method, `/api/scrambles/${scramble.id}${path}`, {}, ACTIONS);
  const dismiss = scramble && { label: "Dismiss", action: onScramble("DELETE", "") };

  if (draft.step === "premature") return grabber(draft.pads ?? scramble?.first, [back]);
  if (isAmending()) return amendment(game);
  if (isAlarm(scramble)) {
    const overrule = { label: "No foul", action: onScramble("POST", "/overrule") };
    return grabber(suspects(scramble), [overrule, dismiss]);
  }

  const actions = [
    {
      label: `Nobody had ${game.rules.fun_runs ? "a straight" : "four"}`,
      action: () => step({ step: "premature" }),
    },
    questions(scramble).length > 0 && {
      label: "It was a grab",
      action: () => step({ step: "premature", pads: suspects(scramble) }),
    },
    dismiss ?? afterthought(game),
  ];
  const declarer = game.players.find((each) => each.name === scramble?.four && !each.out)?.name;
  if (game.needs.roles.includes("spoonless")) {
    const answer = (player, group) => rule({ spoonless: player.id, four: declarer }, group);
    return { text: "Who has no spoon?", answer, actions };
  }
  if ("trophy" in draft) return sporkHolders(game, draft.trophy, scramble);
  if (declarer && draft.step !== "trophy") {
    const asked = sporkHolders(game, declarer, scramble);
    return { ...asked, actions: [...asked.actions, ...actions] };
  }
  return {
    text: "Who took the trophy?",
    answer: (player, group) => step({ trophy: player.name }, group),
    actions: [...actions, { label: "No trophy", action: () => step({ trophy: null }) }],
  };
}
