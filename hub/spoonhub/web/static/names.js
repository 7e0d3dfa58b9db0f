// Names where room is short. What tells one from the others is never the part that is cut.

import { h } from "./dom.js";
import { withoutTurns } from "./words.js";

const LETTER = /\p{RI}{2}|\P{M}(?:\p{M}|\p{Emoji_Modifier}|\u200d.)*/gu;
const ALWAYS_SHOWN = 3; // letters at the start
const SHORT_WORD = 6;

// A long sheet compares every name with every other, in each round.
const spelt = new Map();

function lettersOf(name) {
  if (!spelt.has(name)) spelt.set(name, withoutTurns(name).match(LETTER) ?? []);
  return spelt.get(name);
}

/** The name's letters. `kept` marks the word, or the few letters, where another name parts from it. */
function marked(name, people) {
  const letters = lettersOf(name);
  const kept = [];
  for (const other of people.map((person) => lettersOf(person.name))) {
    let at = letters.findIndex((letter, n) => letter.toLowerCase() !== other[n]?.toLowerCase());
    if (at < ALWAYS_SHOWN) continue;
    if (letters[at] === " ") at++;
    const start = letters.lastIndexOf(" ", at) + 1;
    const end = [...letters, " "].indexOf(" ", at);
    const [from, to] = end - start <= SHORT_WORD ? [start, end] : [at, end - at < 5 ? end : at + 3];
    for (let n = from; n < to; n++) kept[n] = true;
  }
  return letters.map((text, at) => ({ text, kept: Boolean(kept[at]) }));
}

/** Neighbours that are kept alike, as one piece of text. */
function runs(letters) {
  const found = [];
  for (const { text, kept } of letters) {
    const last = found[found.length - 1];
    if (last?.kept === kept) last.text += text;
    else found.push({ text, kept });
  }
  return found;
}

/** Split at the space nearest the middle, if there is one. */
function halves(letters) {
  const offCentre = (at) => Math.abs(2 * at + 1 - letters.length);
  const spaces = [...letters.keys()].filter((at) => letters[at].text === " ");
  const [at] = spaces.sort((a, b) => offCentre(a) - offCentre(b));
  return at ? [letters.slice(0, at), letters.slice(at + 1)] : [letters];
}

/** A name that the browser cuts to its room, among `people`. With `wraps`, it may take two lines. */
export function fitted(name, people, { wraps = false } = {}) {
  const letters = marked(name, people);
  const lines = wraps ? halves(letters) : [letters];
  const piece = ({ text, kept }) => h("span", { class: kept && "kept" }, text);
  // A screen reader would say the pieces of one word as words of their own.
  const inPieces = letters.some((each, at) => {
    const last = letters[at - 1] ?? each;
    return last.kept !== each.kept && last.text !== " " && each.text !== " ";
  });
  return h(
    "bdi.name.fitted",
    {
      style: { "--length": Math.max(...lines.map((line) => line.length)) },
      ...(inPieces && { role: "img", "aria-label": name }),
    },
    lines.map((line, at) => [at > 0 && " ", h("span.fitted-line", runs(line).map(piece))]),
  );
}

/** The same as text of about `most` letters, for a drawing. */
export function shortened(name, people, most) {
  const letters = marked(name, people);
  if (letters.length <= most) return withoutTurns(name);
  const head = Math.max(ALWAYS_SHOWN, most - 1 - letters.filter((each) => each.kept).length);
  const shown = letters.map(({ text, kept }, at) => (kept || at < head ? text : "…"));
  return shown.join("").replace(/ ?…+/g, "…");
}
