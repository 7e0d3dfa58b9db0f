import { h } from "./dom.js";

const TURNS_TEXT = /[\u202a-\u202e\u2066-\u2069]/g;
const MAY_RUN_LEFTWARD = /[\u0590-\uffff]/;

export const named = (name) => h("bdi.name", name.replace(TURNS_TEXT, ""));

/** One of the hub's sentences, with each name kept from turning the words around it. */
export function said(text, game) {
  const names = [...(game?.players ?? []), ...(game?.departed ?? [])]
    .map((player) => player.name)
    .filter((name) => MAY_RUN_LEFTWARD.test(name))
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (!names.length) return text;
  return text.split(new RegExp(`(${names.join("|")})`)).map((s, at) => (at % 2 ? named(s) : s));
}

export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

export const signed = (number) => String(number).replace("-", "−");

export const duration = (ms) =>
  ms >= 999.5 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(0)} ms`;

export const keepsPoints = (game) => game.needs.scores.includes("points");

/** Whether a ruling in this game may name someone as "spoonless", "trophy" and so on. */
export const hasRole = (game, role) => game.needs.roles.includes(role);

export function roundName(game) {
  if (game.over) return "Game over";
  return `Round ${game.round}${game.rules.rounds ? ` of ${game.rules.rounds}` : ""}`;
}

export function aboutGame(game) {
  const notes = [
    game.word.length > 0 && game.sudden_death && !game.over && "sudden death",
    game.unofficial && "unofficial chart",
    game.simulated && "simulated",
  ];
  return [h("bdi", game.title), notes.map((note) => note && ` · ${note}`)];
}

/** A relaxed referee only asks; the others stop the round. */
export const isAlarm = (game, scramble) =>
  Boolean(scramble?.premature.length) && !scramble.overruled && game.rules.referee !== "relaxed";

export function claimsCall({ game, table }) {
  if (!table.claims) return null;
  const pressed = table.claims.length ? `Pressed: ${table.claims.join(", ")}.` : "";
  return `${game.sporks ? "Got a spork?" : "No spoon?"} Press your button. ${pressed}`;
}
