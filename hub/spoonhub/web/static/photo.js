import { h, icon } from "./dom.js";
import { duration, named } from "./words.js";

const FOULS = { put_back: "put back", too_soon: "too soon", undeclared: "no press" };
const MOST_PUT_BACKS = 3;
const BAR = 5; // half the widest bar, on a scale where a gap of a second is about 50

function lanesOf({ lifts, first, premature, presses, declared }) {
  const foulOf = (lift) => premature.find((f) => f.pad === lift.pad && f.at_ms === lift.at_ms);
  const earlier = premature.filter(
    (f) => !f.doubtful && !lifts.some((lift) => lift.at_ms === f.at_ms),
  );
  return [
    ...earlier.slice(0, MOST_PUT_BACKS).map((foul) => ({ ...foul, foul })),
    ...presses.filter((press) => declared.includes(press.button)),
    ...lifts.map((lift) => ({ ...lift, foul: foulOf(lift), first: first.includes(lift.pad) })),
  ]
    .map((lane) => ({ error_ms: 0, ...lane }))
    .sort((a, b) => a.at_ms - b.at_ms);
}

const reach = (lane) => [lane.at_ms - lane.error_ms, lane.at_ms, lane.at_ms + lane.error_ms];

/**
 * A place from 0 to 1 for each moment. A sneak lasts seconds and a close finish milliseconds, so
 * the gaps between bars shrink by their logarithm. Bars still overlap just when the timings do.
 */
function squeezed(lanes) {
  const moments = [...new Set(lanes.flatMap(reach))].sort((a, b) => a - b);
  const places = new Map();
  const widest = Math.max(...lanes.map((lane) => lane.error_ms));
  let far = 0;
  moments.forEach((ms, at) => {
    const since = moments[at - 1] ?? ms;
    const inBar = lanes.map(reach).some(([from, , to]) => from <= since && ms <= to);
    far += inBar ? (BAR * (ms - since)) / (widest || 1) : Math.log1p(ms - since) ** 2;
    places.set(ms, far);
  });
  const whole = Math.max(far, 10 * BAR); // or a lone bar would fill the track
  return (ms) => ((places.get(ms) + (whole - far) / 2) / whole).toFixed(4);
}

function offset(ms) {
  const size = Math.abs(ms);
  const text =
    size < 1000 ? `${size.toFixed(size < 10 ? 1 : 0)} ms` : `${(size / 1000).toFixed(3)} s`;
  return `${ms < 0 ? "−" : "+"}${text}`;
}

const spoon = (pad) => [icon("spoon"), h("span.unseen", "Spoon "), named(pad)];

function timeline(scramble) {
  const lanes = lanesOf(scramble);
  if (!lanes.length) return null;
  const place = squeezed(lanes);
  const zero = (scramble.lifts[0] ?? lanes[0]).at_ms;
  const span = (from, to) => ({ style: { "--from": place(from), "--to": place(to) } });
  const verdict = (lane) => {
    if (lane.foul) return `⚠ ${FOULS[lane.foul.kind] ?? "early"}`;
    if (lane.button) return named(lane.button);
    if (lane.at_ms !== zero) return offset(lane.at_ms - zero);
    return scramble.first.length > 1 ? "too close" : "first";
  };
  return h(
    "ol.lanes",
    { style: { "--lanes": lanes.length } },
    lanes.map((lane) => {
      const [from, at, to] = reach(lane);
      const sneaked = lane.first && scramble.sneak_ms && scramble.lifts[1];
      return h(
        "li",
        { class: [lane.first && "first", lane.foul && "foul"] },
        h("span.pad", lane.button ? "Press" : spoon(lane.pad)),
        h(
          "span.track",
          sneaked && h("i.sneak", span(at, sneaked.at_ms)),
          h("i.doubt", span(from, to)),
          h("i.mark", { style: { "--from": place(at) } }),
        ),
        h("span.time", verdict(lane)),
      );
    }),
  );
}

/** `round` is the scramble's line on the score sheet, once it has one. */
export function photoFinish(scramble, round, ...extras) {
  const { lifts, sneak_ms, scramble_ms } = scramble;
  const owner = round ? round.ruling.four : scramble.four;
  const fair = !round?.ruling.premature && (scramble.ended !== "foul" || scramble.overruled);
  const figure = (ms, ...what) => ms > 0 && h("p", h("b", duration(ms)), " ", h("span", what));
  const error = Math.max(...lifts.map((lift) => lift.error_ms));
  const notes = [
    scramble.first.length > 1 && "Too close to call.",
    scramble.partial && "Not every spoon was sensed.",
    scramble.uncertain && "The hub is not sure which went first.",
    scramble.overruled && "The table said no foul.",
    lifts.length ? `Bars: timing error, up to ±${+error.toFixed(1)} ms.` : "No spoon was taken.",
    lifts.length > 1 && "Long gaps are squeezed.",
  ];
  return h(
    "section.card.photo",
    h("h2", "Photo finish ", h("small.soft", round ? `round ${round.number}` : "not scored yet")),
    h(
      "div.figures",
      !scramble.uncertain && [
        figure(sneak_ms, fair ? [owner && [named(owner), "’s "], "sneak"] : "head start"),
        figure(scramble_ms, "scramble"),
      ],
    ),
    timeline(scramble),
    h("p.soft.fine", notes.filter(Boolean).join(" ")),
    extras,
  );
}
