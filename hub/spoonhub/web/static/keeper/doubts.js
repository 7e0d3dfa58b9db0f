// The questions that come before a tap which is probably a slip.

import { h } from "../dom.js";
import { named, said } from "../words.js";
import { control, desk, say } from "./desk.js";
import { closeDialog, openDialog } from "./dialog.js";

const SAME_THOUGHT_MS = 5000; // no round is dealt and played this fast

/** For a while after another screen or a seat button did it: its `kind`, "ruling" or "undo". */
let recent = null;

function remember(kind) {
  const mine = { kind };
  recent = mine;
  setTimeout(() => {
    if (recent === mine) recent = null;
  }, SAME_THOUGHT_MS);
}

export function noticeOthers(before, after) {
  if (!before) return;
  const newest = (state) => Math.max(...state.table.unscored.map((each) => each.id));
  const sameGame = before.game?.id === after.game?.id;
  if (sameGame && after.game?.last?.id > before.version) remember("ruling");
  else if (after.redo && after.redo.id === before.take_back?.id) remember("undo");
  else if (before.take_back?.id !== after.take_back?.id || newest(after) > newest(before)) {
    recent = null;
  }
}

/** What was just done was this screen's own doing, so its next tap means another. */
export function doneHere() {
  recent = null;
}

/** Do `action` if the answer is yes. The question lapses when anything else is done. */
function askThen(title, text, yes, action) {
  const asked = desk.state.take_back?.id;
  function goOn() {
    closeDialog();
    recent = null;
    if (desk.state.take_back?.id === asked) action();
    else say("The game moved on meanwhile; check it, then tap again.");
  }
  openDialog(title, () => [
    h("p", text),
    h("div.pair", control("No", closeDialog, { class: "primary" }), control(yes, goOn)),
  ]);
}

/** Two scorekeepers who saw the same round must not score it twice. */
export function ifAnotherRound(action) {
  if (recent?.kind !== "ruling") return action();
  const { game } = desk.state;
  const text = [`Round ${game.last.number} has just been scored. `, said(game.last.story, game)];
  askThen("Score another round?", text, "Yes, another", action);
}

/** Nor must two who saw the same mistake each undo something. */
export function ifAnotherUndo(action) {
  const { game, redo, take_back } = desk.state;
  if (recent?.kind !== "undo" || !redo) return action();
  const text = `Another screen has just undone ${redo.text} Next is ${take_back.text}`;
  askThen("Undo more?", said(text, game), "Yes, undo more", action);
}

/** A snatch can leave the one who had four with no spoon, but a slip is likelier. */
export function ifBoth(player, other, action) {
  if (player.name !== other) return action();
  const text = [named(player.name), " would have had four of a kind, and yet no spoon."];
  askThen("Four, and no spoon?", text, "Yes, both", action);
}
