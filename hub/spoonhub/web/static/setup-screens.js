// Set-up's screens. Each has a key, and a heading that takes the focus when the key changes.

import { h, icon } from "./dom.js";

const screen = (key, ...children) => h("div.stack", { "data-key": key }, ...children);
const heading = (text) => h("h2", { tabindex: -1 }, text);
const button = (look, label, onclick, more) =>
  h("button", { type: "button", class: look, onclick, ...more }, label);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const problems = (view) =>
  h(
    "div.stack",
    view.problems.map((t) => h("p.notice", t)),
  );

const discard = (view, act) => () => {
  const question = `Throw away ${counted(view.unsaved, "unsaved change")}?`;
  if (!view.unsaved || confirm(question)) act("cancel");
};

function picture(stage, kind = "pad") {
  const thing = kind === "pad" ? icon("spoon") : h("span.cap");
  const look = [stage, `of-${kind}`];
  return h("div.picture", { class: look, "aria-hidden": true }, thing, h("span.base"));
}

export function closed(view, act) {
  const start = view.unsaved ? "Carry on" : "Start set-up";
  return screen(
    "closed",
    h(
      "section.card.stack.step",
      picture("put"),
      heading(view.unsaved ? "Set-up is paused" : "Show the hub your table"),
      h(
        "p",
        view.unsaved
          ? `Nobody was looking, so the old pads are back at work. The hub still has your ${counted(view.unsaved, "unsaved change")}.`
          : "Wire the pads, plug everything in and fetch a spoon. You will put it on each pad in turn. Nothing changes until you save.",
      ),
      view.live &&
        h(
          "p.notice",
          "A round is live, so the pads stay hidden. Stopping it shows everyone any spoon that has gone.",
        ),
      // Its own key, so that a press begun on the harmless button cannot stop a round.
      button(
        "primary",
        view.live ? `Stop the round and ${start.toLowerCase()}` : start,
        () => act("open", { stop_round: view.live }),
        { "data-key": String(view.live) },
      ),
      view.unsaved > 0 && button("quiet", "Discard changes", discard(view, act)),
    ),
  );
}

export function finished(ending) {
  const saved = ending === "save";
  return screen(
    ending,
    h(
      "section.card.stack.step",
      picture("measuring"),
      heading(saved ? "Your table is saved" : "Nothing was changed"),
      h("p", saved ? "It is at work already. Time to deal!" : "The table is as it was."),
      h("a.button.primary", { href: "/score" }, "Play"),
      h("a.button.quiet", { href: "/setup" }, "Set up again"),
    ),
  );
}

export function looking(view, act) {
  return screen(
    "looking",
    h(
      "section.card.stack.step",
      picture("clear"),
      heading("Looking for sensors…"),
      h("p", "An Arduino can take ten seconds to answer."),
    ),
    button("quiet", "Cancel set-up", discard(view, act)),
  );
}

export function lesson(view, act) {
  const { stage, kind, title, text, choices, back } = view.step;
  const answer = (which) => () => act("answer", { answer: which });
  const asks = choices.length > 1;
  const pictured = !asks && stage !== "refused";
  return screen(
    `${stage} ${title}`,
    h(
      "section.card.stack.step",
      pictured && picture(stage, kind),
      heading(title),
      h("p", { class: stage === "refused" && "error", "aria-live": "polite" }, text),
      choices.map((choice) =>
        button(
          asks ? "choice" : kind === "button" && stage === "put" ? "" : "primary",
          [choice.label, choice.hint && h("span.soft", choice.hint)],
          answer(choice.answer),
        ),
      ),
    ),
    button("", back, answer("back")),
    problems(view),
  );
}

const tape = (view, colour) => [
  h("span.tape", { style: { background: view.colours[colour] }, "aria-hidden": true }),
  colour,
];

export function colours(view, { channel, title, colour }, act, colourPad) {
  const choose = (each) => () => act("colour", { channel, colour: each });
  const choice = (each) => {
    const owner = view.wires.find((wire) => wire.colour === each && !wire.removed);
    const label = [tape(view, each), " ", owner && h("small.soft", owner.title)];
    return button("", label, choose(each), { "aria-pressed": each === colour });
  };
  return screen(
    `colour ${channel}`,
    h(
      "section.card.stack",
      heading(`${title}: which colour?`),
      h("p", "Put a band of that tape on the pad and on its spoon’s handle. Not for Regal."),
      h("div.colours", Object.keys(view.colours).map(choice), button("", "none", choose(null))),
    ),
    button("", "Back to the list", () => colourPad()),
  );
}

/** A removed one stays in its place, so that it can be put back and no other moves up. */
function wireRow(view, { channel, title, wiring, colour, on, state, removed }, act, colourPad) {
  const action = (label, onclick) =>
    button("quiet", label, onclick, { "aria-label": `${label} ${title}`, "data-key": label });
  const sends = (label, route) => action(label, () => act(route, { channel }));
  const badge = removed
    ? h("span.state", "Removed")
    : h("span.state", { class: `on-${on}` }, state);
  return h(
    "li",
    { "data-key": channel, class: removed && "removed" },
    h("div", h("strong", title), " ", badge, " ", colour && h("span.state", tape(view, colour))),
    h("div.soft", wiring),
    h(
      "div.actions",
      removed
        ? sends("Put back", "put-back")
        : [
            channel.startsWith("pad ") && action("Colour", () => colourPad(channel)),
            sends("Redo", "redo"),
            sends("Remove", "remove"),
          ],
    ),
  );
}

function devices(view, act) {
  const none = !view.found.length;
  return h(
    "section.card.stack",
    heading(none ? "No sensors were found" : "The hub found"),
    !none &&
      h(
        "ul.row",
        view.found.map((name) => h("li.state.on-true", name)),
      ),
    view.problems.length > 0 && problems(view),
    h(
      "details",
      { open: none || view.problems.length > 0, "data-key": String(none) },
      h("summary", "Is something missing?"),
      h(
        "div.stack",
        view.absent.map((text) => h("p", text)),
        button(none ? "primary" : "", "Look again", () => act("look")),
      ),
    ),
  );
}

const rawInputs = ({ device, pins }) => [
  h("h3", device),
  h(
    "ul.pins",
    pins.map(({ label, value }) =>
      h("li.state", { class: `on-${value === "low"}` }, h("strong", label), " ", value),
    ),
  ),
];

export function overview(view, act, colourPad) {
  const kept = view.wires.filter((wire) => !wire.removed);
  const has = (start) => kept.some((wire) => wire.channel.startsWith(start));
  const hasGo = kept.some((wire) => wire.channel === "button go");
  const add = (look, label, what) => button(look, label, () => act("add", { what }));
  const canAdd = view.found.length > 0;
  return screen(
    "overview",
    h("p.notice", { hidden: !view.mistake }, view.mistake),
    devices(view, act),
    (canAdd || view.wires.length > 0) &&
      h(
        "section.card.stack",
        h("h2", "Your table"),
        view.wires.length
          ? h(
              "ul.wires",
              view.wires.map((wire) => wireRow(view, wire, act, colourPad)),
            )
          : h("p", "No pads yet. Add one for each player."),
        view.outputs.map((text) => h("p.soft", text)),
        canAdd && [
          add(has("pad ") ? "" : "primary", "Add pads", "pads"),
          h("p.soft", "Buttons are optional."),
          h(
            "div.row",
            !hasGo && add("", "Add a Go button", "go"),
            add("", "Add seat buttons", "seats"),
          ),
          h(
            "details",
            h("summary", "Watch every pin"),
            h(
              "div.stack",
              h("p.soft", "A closed switch reads low. A capacitive number falls under a spoon."),
              view.inputs.map(rawInputs),
            ),
          ),
        ],
      ),
    h(
      "div.row.leave",
      button("", view.unsaved ? "Discard changes" : "Cancel set-up", discard(view, act)),
      (view.unsaved > 0 || view.wires.length > 0) &&
        button("primary", "Save and finish", () => act("save")),
    ),
  );
}
