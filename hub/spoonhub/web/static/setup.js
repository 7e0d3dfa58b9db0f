// Guided set-up. The hub leads; this asks it often what to show, which also keeps set-up open.

import { api } from "./api.js";
import { byId, patch } from "./dom.js";
import { closed, colours, finished, lesson, looking, overview } from "./setup-screens.js";

const OPEN_MS = 150;
const CLOSED_MS = 1000;
const DOUBLE_TAP_MS = 500;
const PATIENCE_MS = 20000; // closing waits for any board that is still being greeted

let view;
let savesBefore; // the hub's count of saves, from before this visit to set-up ended
let cancelled = false; // by this page
let colouring; // the channel of the pad whose colour is being chosen
let shownKey;
let acts = 0; // an answer from before the latest tap is out of date
let busy = false;
let refusal = {}; // its `text`, which holds only as long as `progress()` stays `at` the same
let silence = "";
let timer;
let deafTimer;

function screen() {
  if (!view.open) {
    if (view.saves > savesBefore) return finished("save");
    return cancelled ? finished("cancel") : closed(view, act);
  }
  if (view.looking) return looking(view, act);
  if (view.step) return lesson(view, act);
  const pad = view.wires.find((wire) => wire.channel === colouring && !wire.removed);
  return pad ? colours(view, pad, act, colourPad) : overview(view, act, colourPad);
}

function take(latest) {
  if (latest.open || !view) [savesBefore, cancelled] = [latest.saves, false];
  if (!latest.open) colouring = undefined;
  view = latest;
}

const progress = () => String([view?.open, view?.saves, view?.news, view?.step?.title]);

/** What a tap brings onto the screen lies under the same finger, so a second tap is ignored. */
function ignoreTaps(ms) {
  clearTimeout(deafTimer);
  document.body.classList.add("deaf");
  deafTimer = setTimeout(() => document.body.classList.remove("deaf"), ms);
}

function colourPad(channel) {
  colouring = channel;
  ignoreTaps(DOUBLE_TAP_MS);
  show();
}

function show() {
  if (refusal.at !== progress()) refusal = {};
  patch(byId("error"), silence || refusal.text || view?.fault);
  if (!view) return;
  patch(byId("news"), view.news);
  const next = screen();
  const { key } = next.dataset;
  const hadFocus = byId("screen").contains(document.activeElement);
  patch(byId("screen"), next);
  const moved = shownKey && key !== shownKey;
  if (moved || (hadFocus && document.activeElement === document.body)) {
    byId("screen").querySelector("h2").focus({ preventScroll: true });
  }
  if (moved) scrollTo(0, 0);
  if (moved && shownKey.startsWith("colour ")) {
    const rows = [...document.querySelectorAll(".wires li")];
    rows
      .find((row) => `colour ${row.dataset.key}` === shownKey)
      ?.scrollIntoView({ block: "center" });
  }
  shownKey = key;
}

function failed(error) {
  if (error.status === 401) location.assign("/score");
  return error.message;
}

async function act(action, body = {}) {
  if (busy) return;
  busy = true;
  acts += 1;
  try {
    take(await api("POST", `/api/setup/${action}`, body, PATIENCE_MS));
    cancelled = action === "cancel";
    colouring = undefined;
    refusal = {};
  } catch (error) {
    refusal = { text: failed(error), at: progress() };
    scrollTo(0, 0);
  }
  busy = false;
  ignoreTaps(DOUBLE_TAP_MS);
  show();
  pollIn(OPEN_MS);
}

async function poll() {
  const asked = acts;
  // A page that nobody is looking at must not keep the sensors from the game.
  if (!document.hidden && !busy) {
    try {
      const latest = await api("GET", "/api/setup");
      if (asked === acts) take(latest);
      silence = "";
    } catch (error) {
      silence = failed(error);
    }
    show();
  }
  pollIn(view?.open && !silence ? OPEN_MS : CLOSED_MS);
}

function pollIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(poll, ms);
}

addEventListener("keydown", (key) => key.repeat && key.key === "Enter" && key.preventDefault());
addEventListener("pagehide", () => view?.open && navigator.sendBeacon("/api/setup/left"));
poll();
