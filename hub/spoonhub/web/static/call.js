// The board's banner: what the room should do, or what was just sensed.

import { h, icon } from "./dom.js";
import { firstSpoon } from "./drawing.js";
import { claimsCall, counted, isAlarm, questions, said, waitingRounds } from "./words.js";

/** What the room should hear first, and then the rest. */
function lines(state, scramble) {
  const { game, table } = state;
  if (!scramble) return [table.prompt, game.last?.story];
  const claims = claimsCall(state);
  const question = questions(scramble)[0]?.text;
  if (table.phase !== "live" && isAlarm(scramble)) {
    return [question, "Stop! Who took it?"];
  }
  if (table.phase !== "setting") {
    if (scramble.doubtful) return [table.prompt, question];
    const waiting = counted(waitingRounds(state).length, "round waits", "rounds wait");
    return [table.prompt, claims ?? `${waiting} to be scored. ${scramble.headline}`];
  }
  return [scramble.headline, [question, claims].filter(Boolean).join(" ") || table.prompt];
}

export function call(state, scramble) {
  const { game, table } = state;
  const [first, second] = lines(state, scramble);
  const live = table.phase === "live";
  const alarm = !live && isAlarm(scramble);
  return h(
    "div.call",
    { role: "status", class: [alarm && "alarm", live && "live"] },
    alarm || game.over || live
      ? icon(alarm ? "bell" : game.over ? "trophy" : "cards")
      : firstSpoon(scramble),
    h(
      "div",
      h("p.lead", { style: { "--length": first.length } }, said(first, game)),
      second && h("p", { style: { "--length": second.length } }, said(second, game)),
    ),
  );
}
