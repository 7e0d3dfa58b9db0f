// Undo and Redo. The taps of an unfinished ruling come first, then whatever the hub was last told.

import { h } from "../dom.js";
import { control, desk, send, tell } from "./desk.js";
import { doneHere, ifAnotherUndo } from "./doubts.js";
import { reTap, taps, unTap } from "./draft.js";

const GROUP = "undo";

async function post(path, step, done) {
  if (!(await send("POST", path, { id: step.id }, GROUP))) return;
  doneHere();
  tell(`${done}: ${step.text}`);
}

export function undoButton() {
  const tap = taps.made[taps.made.length - 1];
  const step = tap ?? desk.state.take_back;
  const takeBack = () => ifAnotherUndo(() => post("/api/take-back", step, "Undone"));
  return control(["Undo ", step && h("small", step.label)], tap ? unTap : takeBack, {
    group: GROUP,
    class: "undo",
    title: step?.text,
    disabled: !step,
  });
}

/** There is none once something new has been done. */
export function redoButton() {
  const tap = taps.undone[taps.undone.length - 1];
  const step = tap ?? (taps.made.length ? null : desk.state.redo);
  if (!step) return null;
  return control("Redo", tap ? reTap : () => post("/api/redo", step, "Redone"), {
    group: GROUP,
    class: "redo",
    title: step.text,
    "aria-label": `Redo ${step.label}`,
  });
}
