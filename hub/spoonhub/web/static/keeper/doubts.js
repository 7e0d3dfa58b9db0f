// The questions that come before a ruling which is probably a slip.

import { named, said } from "../words.js";
import { desk, say } from "./desk.js";
import { askFirst, closeDialog } from "./dialog.js";

const SAME_ROUND_MS = 5000; // no round is dealt and played this fast

/** Set for a while after another screen, or a seat button, has scored a round. */
let justScored = null;

export function noticeRulings(before, after) {
  const { last } = after.game ?? {};
  const newest = (state) => Math.max(...state.table.unscored.map((each) => each.id));
  if (before?.game && before.game.id === after.game?.id && last?.id > before.version) {
    const mine = {};
    justScored = mine;
    setTimeout(() => {
      if (justScored === mine) justScored = null;
    }, SAME_ROUND_MS);
  } else if (before && (before.version !== after.version || newest(after) > newest(before))) {
    justScored = null;
  }
}

/** The round just scored was this screen's own, so the next tap is for another. */
export function scoredHere() {
  justScored = null;
}

/** Do `action` if the answer is yes. Its question lapses when the score changes. */
function askThen(title, text, yes, action) {
  const { version } = desk.state;
  askFirst(title, text, yes, () => {
    closeDialog();
    if (desk.state.version === version) action();
    else say("The score changed meanwhile; check it, then tap again.");
  });
}

/** Two scorekeepers who saw the same round must not score it twice. */
export function ifAnotherRound(action) {
  if (!justScored) return action();
  const { game } = desk.state;
  const text = [`Round ${game.last.number} has just been scored. `, said(game.last.story, game)];
  askThen("Score another round?", text, "Yes, another round", () => {
    justScored = null;
    action();
  });
}

/** A snatch can leave the one who had four with no spoon, but a slip is likelier. */
export function ifBoth(player, other, action) {
  if (player.name !== other) return action();
  const text = [named(player.name), " would have had four of a kind, and yet no spoon."];
  askThen("Four, and no spoon?", text, "Yes, both", action);
}
