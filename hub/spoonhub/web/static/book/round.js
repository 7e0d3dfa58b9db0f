// One round of the score sheet, close up: its evidence, and the form that corrects it.

import { api } from "../api.js";
import { h } from "../dom.js";
import { complain, control, desk, draw, hold, send } from "../keeper/desk.js";
import { closeAfter, openDialog } from "../keeper/dialog.js";
import { choiceField, tickField } from "../keeper/fields.js";
import { reportLink } from "../keeper/report.js";
import { photoFinish } from "../photo.js";
import { hasRole, named, said } from "../words.js";
import { bringToTable, isOnTable } from "./mending.js";

const ROLES = ["spoonless", "premature", "four", "trophy"];
let saving = false;

/** The form that starts from this ruling. `version` is that of the sheet on show when it is drawn. */
function correction(game, round) {
  const { ruling, standings } = round;
  const players = standings.filter((each) => each.played);
  const idOf = (name) => players.find((each) => each.name === name)?.id;
  const choices = [["", "Nobody"], ...players.map((each) => [each.id, each.name])];
  const draft = { void: ruling.void };
  for (const role of ROLES) draft[role] = idOf(ruling[role]);
  const sporks = Object.fromEntries((ruling.sporks ?? []).map((name) => [idOf(name), true]));
  // Where no ruling can add who had no spoon, an early grab is a redeal and names nobody else.
  const redeal = () => draft.premature && !hasRole(game, "spoonless");
  const who = (label, role) => hasRole(game, role) && choiceField(label, draft, role, choices);

  function corrected() {
    if (draft.void) return { void: true };
    const id = (role) => Number(draft[role]) || null;
    if (redeal()) return { premature: id("premature") };
    const holders = players.map((each) => each.id).filter((each) => sporks[each]);
    return { ...Object.fromEntries(ROLES.map((role) => [role, id(role)])), sporks: holders };
  }

  let warned = null;

  async function save(version) {
    const asked = corrected();
    const path = `/api/rounds/${round.id}`;
    if (!warningFor(version)) {
      const { warning } = await api("POST", `${path}/preview`, asked);
      warned = { warning, about: JSON.stringify([asked, version]) };
      if (warning) return hold();
    }
    await closeAfter(send("PUT", path, { ...asked, version }));
  }

  const warningFor = (version) =>
    warned?.about === JSON.stringify([corrected(), version]) && warned.warning;

  async function saveOnce(version) {
    if (saving) return;
    saving = true;
    await save(version).catch(complain);
    saving = false;
    draw();
  }

  return (version) =>
    h(
      "form.stack",
      tickField("Void: it counts for nothing", draft, "void"),
      !draft.void && [
        who("No spoon", "spoonless"),
        who("Grabbed too early", "premature"),
        !redeal() && [
          who(game.rules.fun_runs ? "Had the straight" : "Had four", "four"),
          who("Took the trophy", "trophy"),
          hasRole(game, "sporks") &&
            h(
              "fieldset",
              h("legend", "Sporks"),
              players.map((each) => tickField(named(each.name), sporks, each.id)),
            ),
        ],
      ],
      warningFor(version) && h("p.notice", { role: "alert" }, said(warned.warning, game)),
      control(
        warningFor(version) ? "Correct it anyway" : "Correct the round",
        () => saveOnce(version),
        { type: "submit", class: "primary" },
      ),
    );
}

/** `shown()` gives the sheet's `game` and `version` as they are at that moment. */
export function openRound(shown, { id, number }) {
  const gameId = shown().game.id;
  let form = null;
  let formRuling = null;
  let overtaken = false;
  const reopen = () => openRound(shown, { id, number });
  openDialog(`Round ${number}`, () => {
    const { game, version } = shown();
    const round = game?.id === gameId && game.rounds.find((each) => each.id === id);
    if (!round) return h("p", "This round has just been taken off the sheet.");
    const ruling = JSON.stringify(round.ruling);
    if (ruling !== formRuling && !saving) {
      overtaken = Boolean(form);
      [form, formRuling] = [correction(game, round), ruling];
    }
    const { scramble } = round;
    return [
      overtaken &&
        h(
          "p.notice",
          { role: "alert" },
          "This round has just been changed on another screen. Check it before you correct it.",
        ),
      h("p", named(round.dealer), " dealt. ", said(round.story, game)),
      desk.paired && (isOnTable(game) ? form?.(version) : bringToTable(game, reopen)),
      scramble && photoFinish(scramble, round, reportLink("scrambles", scramble.id)),
    ];
  });
}
