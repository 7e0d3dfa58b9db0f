import { stayAwake } from "./awake.js";
import { byId, h, icon, patch } from "./dom.js";
import { follow } from "./live.js";
import { photoFinish } from "./photo.js";
import { announce, cueButtons, soundIsOn, toggleSound } from "./sound.js";
import { standings } from "./standings.js";
import { winner } from "./winner.js";
import {
  aboutGame,
  askedScramble,
  claimsCall,
  counted,
  isAlarm,
  questions,
  roundName,
  said,
  waitingRounds,
} from "./words.js";

const welcome = () =>
  h(
    "section.card.winner.welcome",
    h("div.cheer", ["spork", "spoon", "cards", "spoon", "spork"].map(icon)),
    h("h1", "Who’s for Spoons?"),
    h("p", "You bring the cards and the spoons. The hub keeps the score."),
    h("a.button.primary", { href: "/score" }, "Start a game"),
  );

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

function call(state, scramble) {
  const { game, table } = state;
  const [first, second] = lines(state, scramble);
  const live = table.phase === "live";
  const alarm = !live && isAlarm(scramble);
  return h(
    "div.call",
    { role: "status", class: [alarm && "alarm", live && "live"] },
    icon(alarm ? "bell" : game.over ? "trophy" : live ? "cards" : "spoon"),
    h(
      "div",
      h("p.lead", { style: { "--length": first.length } }, said(first, game)),
      second && h("p", { style: { "--length": second.length } }, said(second, game)),
    ),
  );
}

function pieces({ spoons, sporks }) {
  const drawn = [...Array(spoons).fill("spoon"), ...Array(sporks).fill("spork")];
  return h(
    "section.card.pieces",
    h("h2", counted(spoons, "spoon"), sporks > 0 && ` and ${counted(sporks, "spork")}`),
    h("div", { class: drawn.length > 8 && "crowd" }, drawn.map(icon)),
  );
}

function aside(game, scramble) {
  if (game.over) return winner(game);
  if (scramble) return photoFinish(scramble);
  return game.last?.scramble ? photoFinish(game.last.scramble, game.last) : pieces(game);
}

function board(state) {
  const { game, table } = state;
  const notices = table.notices.map((notice) => h("p.notice", notice.text));
  if (!game) return h("div.empty", welcome(), notices);
  const scramble = askedScramble(state);
  return [
    h("h1", roundName(game), " ", h("small.soft", aboutGame(game))),
    call(state, scramble),
    standings(game),
    h("div.side", notices.length > 0 && h("div.notices", notices), aside(game, scramble)),
  ];
}

follow((state) => {
  patch(byId("main"), board(state));
  cueButtons(state);
}, announce);
byId("sound").onclick = () => {
  toggleSound();
  byId("sound").textContent = `Turn sound ${soundIsOn() ? "off" : "on"}`;
};
stayAwake();
