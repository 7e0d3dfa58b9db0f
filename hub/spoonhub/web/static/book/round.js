// One round of the score sheet, close up: its evidence, and the form that corrects it.

import { h } from "../dom.js";
import { control, send } from "../keeper/desk.js";
import { closeAfter, openDialog } from "../keeper/dialog.js";
import { choiceField, tickField } from "../keeper/fields.js";
import { reportLink } from "../keeper/report.js";
import { photoFinish } from "../photo.js";
import { hasRole, named, said } from "../words.js";

const ROLES = ["spoonless", "premature", "four", "trophy"];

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

  const save = () => closeAfter(send("PUT", `/api/rounds/${round.id}`, corrected()));
  return () =>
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
      control("Correct the round", save, { type: "submit", class: "primary" }),
    );
}

export function openRound(game, round, canCorrect) {
  const form = canCorrect && correction(game, round);
  const { scramble } = round;
  openDialog(`Round ${round.number}`, () => [
    h("p", named(round.dealer), " dealt. ", said(round.story, game)),
    form ? form() : null,
    scramble && photoFinish(scramble, round, reportLink("scrambles", scramble.id)),
  ]);
}
