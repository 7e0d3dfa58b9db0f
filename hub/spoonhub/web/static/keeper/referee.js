import { h } from "../dom.js";
import { control, desk, send } from "./desk.js";
import { closeAfter, closeDialog, openDialog } from "./dialog.js";
import { REFEREES, refereeName } from "./houserules.js";

function choice([referee, about]) {
  const chosen = referee === desk.state.game?.rules.referee;
  const choose = () => closeAfter(send("PUT", "/api/referee", { referee }));
  return control(
    h("span", refereeName(referee), " ", h("small", about)),
    chosen ? closeDialog : choose,
    {
      class: "preset",
      "aria-pressed": chosen,
    },
  );
}

export const openReferee = () => openDialog("Referee", () => Object.entries(REFEREES).map(choice));
