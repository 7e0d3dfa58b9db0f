// Only the game on the table can be changed, so a past one is brought there first.

import { h } from "../dom.js";
import { control, desk, send } from "../keeper/desk.js";
import { openDialog } from "../keeper/dialog.js";
import { openPlayers } from "../keeper/players.js";

let putAside = null;

export const isOnTable = (game) => game.id === desk.state.game?.id;

/** Stands where a change to a past game would be offered. `then` opens its dialog again. */
export function bringToTable(game, then) {
  const playing = desk.state.game?.over === false ? desk.state.game : null;
  async function bring() {
    if (!(await send("POST", `/api/games/${game.id}/resume`))) return;
    putAside = playing ?? putAside;
    then();
  }
  return [
    playing && h("p.soft", "The game being played is put aside while you correct this one."),
    control("Correct this game", bring, { class: "primary" }),
  ];
}

export function mendName(game) {
  if (isOnTable(game)) openPlayers();
  else openDialog("Mend a name", () => bringToTable(game, openPlayers));
}

export function wayBack() {
  if (!putAside || isOnTable(putAside)) return null;
  async function resume() {
    if (await send("POST", `/api/games/${putAside.id}/resume`)) location.assign("/score");
  }
  return h(
    "div.notice.stack",
    h("p", "The game that was being played is put aside."),
    control("Back to that game", resume),
  );
}
