// The question that the name tiles answer, and the ruling that the answers add up to.

import { h } from "../dom.js";
import { isAlarm, questions, spoonName, waitingRounds } from "../words.js";
import { control, desk, send } from "./desk.js";
import { closeAfter, openDialog } from "./dialog.js";
import { doneHere, ifAnotherRound, ifBoth } from "./doubts.js";
import { draft, isAmending, shownScramble, tapIn, unTap } from "./draft.js";

export const ACTIONS = "actions";
export const TILES = "tiles";

async function post(ruling, scramble, group) {
  const done = await send("POST", "/api/rounds", { ...ruling, scramble }, group);
  if (done) doneHere();
  return done;
}

/** With no scramble on show, the ruling is about the live round, and ends it. */
const rule = (ruling) => ifAnotherRound(() => post(ruling, shownScramble()?.id ?? "live", TILES));

/** One tap of a ruling that takes several. */
const step = (label, next) => ifAnotherRound(() => tapIn(label, next));

/** The rounds that "Void round" may mean, each as its words and its scramble. */
function voidable() {
  const shown = shownScramble();
  const waiting = new Set([...waitingRounds(desk.state), shown].filter(Boolean));
  return [
    ...[...waiting].map((each) => ["A round that waits for its score", each.headline, each.id]),
    ...(desk.state.table.in_play || !shown
      ? [["The round being played", "Deal again", "live"]]
      : []),
  ];
}

export function voidRound() {
  const makeVoid = (scramble) => closeAfter(post({ void: true }, scramble));
  const choice = ([title, about, scramble]) =>
    control(h("span", title, " ", h("small", about)), () => makeVoid(scramble), {
      class: "preset",
    });
  const rounds = voidable();
  if (rounds.length > 1) openDialog("Void which round?", () => voidable().map(choice));
  else ifAnotherRound(() => makeVoid(rounds[0][2]));
}

/** Several put-backs are one grab and its followers, but other findings may tie for first. */
function suspects(scramble) {
  const premature = questions(scramble);
  const tied = premature[0].kind === "put_back" ? premature.slice(0, 1) : premature;
  return [...new Set(tied.map((finding) => finding.pad))];
}

const back = { label: "Back", action: unTap };

function grabber(pads, actions) {
  return {
    text:
      pads?.length === 1
        ? `Who took ${spoonName(shownScramble(), pads[0])}?`
        : "Who grabbed first?",
    urgent: true,
    answer: (player) => rule({ premature: player.id }),
    actions,
  };
}

function amendment({ last, rules }) {
  const hand = rules.fun_runs ? "the straight" : "four";
  const role = draft.step;
  const amend = (player) =>
    send("PUT", `/api/rounds/${last.id}`, { ...last.ruling, [role]: player.id }, TILES);
  const other = role === "four" ? last.ruling.spoonless : last.ruling.four;
  return {
    text: `Who had ${role === "four" ? hand : "no spoon"} in round ${last.number}?`,
    urgent: true,
    answer: (player) => ifBoth(player, other, () => amend(player)),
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
    answer(player) {
      const others = sporks.filter((id) => id !== player.id);
      const next = others.length < sporks.length ? others : [...sporks, player.id];
      if (next.length < game.sporks) return step("spork", { trophy, sporks: next });
      return rule({ trophy, sporks: next, four: trophy === scramble?.four ? trophy : null });
    },
    actions: [{ label: "Change trophy", action: () => step("change", { step: "trophy" }) }],
  };
}

/** What the last round can still be told, while no other waits. */
function afterthought({ last, needs, rules }) {
  if (last?.counts !== "fully" || last.ruling.void) return null;
  const { premature, spoonless, four } = last.ruling;
  if (premature) {
    const more = needs.roles.includes("spoonless") && !spoonless;
    const action = () => tapIn("question", { step: "spoonless" });
    return more && { label: "Add who had no spoon", action };
  }
  const label = `Who had ${rules.fun_runs ? "the straight" : "four"}?`;
  const action = () => tapIn("question", { step: "four" });
  return !four && last.scramble?.sneak_ms && { label, action };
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
      action: () => step("early grab", { step: "premature" }),
    },
    questions(scramble).length > 0 && {
      label: "It was a grab",
      action: () => step("early grab", { step: "premature", pads: suspects(scramble) }),
    },
    dismiss ?? afterthought(game),
  ];
  const declarer = game.players.find((each) => each.name === scramble?.four && !each.out)?.name;
  if (game.needs.roles.includes("spoonless")) {
    const answer = (player) =>
      ifBoth(player, declarer, () => rule({ spoonless: player.id, four: declarer }));
    return { text: "Who has no spoon?", answer, actions };
  }
  if ("trophy" in draft) return sporkHolders(game, draft.trophy, scramble);
  if (declarer && draft.step !== "trophy") {
    const asked = sporkHolders(game, declarer, scramble);
    return { ...asked, actions: [...asked.actions, ...actions] };
  }
  return {
    text: "Who took the trophy?",
    answer: (player) => step("trophy", { trophy: player.name }),
    actions: [
      ...actions,
      { label: "No trophy", action: () => step("no trophy", { trophy: null }) },
    ],
  };
}
