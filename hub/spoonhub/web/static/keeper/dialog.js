import { byId, h } from "../dom.js";
import { control, desk, hold, say } from "./desk.js";

/** `content` is called again whenever the page is drawn. */
export function openDialog(title, content) {
  const key = String(Math.random()); // so that no field keeps what was typed into another dialog
  desk.dialog = (message) =>
    h(
      "div.stack",
      { "data-key": key },
      h(
        "div.heading",
        h("h2", { id: "dialog-title" }, title),
        h("button.quiet.close", { type: "button", onclick: closeDialog }, "Close"),
        message,
      ),
      content(),
    );
  const dialog = byId("dialog");
  dialog.oncancel = closeDialog;
  dialog.onclick = (event) => {
    // The second of a double tap finds the backdrop where its button was.
    if (event.target === dialog && event.detail < 2) closeDialog();
  };
  say("");
  dialog.querySelector("button").focus();
}

export function closeDialog() {
  desk.dialog = null;
  hold();
}

/** Close the dialog once a change has been made. If it is refused, the dialog says why. */
export async function closeAfter(sent) {
  if (!(await sent)) return false;
  closeDialog();
  return true;
}

export function askFirst(title, text, yes, action) {
  openDialog(title, () => [h("p", text), control(yes, action, { class: "primary" })]);
}
