// Undo and Redo. The taps of an unfinished ruling come first, then whatever the hub was last told.

import { h } from "../dom.js";
import { control, desk, say, send } from "./desk.js";
import { reTap, taps, unTap } from "./draft.js";

const GROUP = "undo";
const TOLD_MS = 4000; // it covers the call, so it does not stay

const onPage = (list, action) => {
  const label = list[list.length - 1]?.label;
  return label && { label, text: label, action };
};

function onHub(step, path, done) {
  async function action() {
    if (await send("POST", path, { id: step.id }, GROUP)) say(`${done}: ${step.text}`, TOLD_MS);
  }
  return step && { ...step, action };
}

export function undoButton() {
  const next = onPage(taps.made, unTap) ?? onHub(desk.state.take_back, "/api/take-back", "Undone");
  return control(["Undo ", next && h("small", next.label)], next?.action, {
    group: GROUP,
    class: "undo",
    title: next?.text,
    disabled: !next,
  });
}

/** There is none once something new has been done. */
export function redoButton() {
  const redo = taps.made.length ? null : desk.state.redo;
  const next = onPage(taps.undone, reTap) ?? onHub(redo, "/api/redo", "Redone");
  return (
    next &&
    control("Redo", next.action, {
      group: GROUP,
      class: "redo",
      title: next.text,
      "aria-label": `Redo ${next.label}`,
    })
  );
}
