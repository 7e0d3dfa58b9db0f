import { h } from "../dom.js";
import { shortened } from "../names.js";
import { signed } from "../words.js";

const WIDTH = 340;
const [LEFT, RIGHT, TOP, FOOT] = [28, 128, 12, 24];
const LABEL = 15;
const NAME_LETTERS = 11;
const DASHES = ["none", "7 4", "2 4"];
const COLOURS = 4;

/** Each player's points after each round, named at the line's end so that colour is not needed. */
export function pointsChart(game) {
  // A redeal keeps its number, and the last standings under a number are the true ones.
  const counted = game.rounds.filter((round) => round.counts !== "nothing");
  const after = new Map(counted.map((round) => [round.number, round.standings]));
  if (!after.size) return null;
  const lines = [...game.players]
    .sort((a, b) => b.points - a.points)
    .map((player) => {
      const points = [...after].flatMap(([number, standings]) =>
        standings.filter((each) => each.id === player.id).map((each) => [number, each.points]),
      );
      return { player, points: points[0]?.[0] === 1 ? [[0, 0], ...points] : points };
    })
    .filter((line) => line.points.length);
  const totals = lines.flatMap((line) => line.points.map(([, total]) => total));
  const [low, high] = [Math.min(0, ...totals), Math.max(1, ...totals)];
  const rounds = Math.max(...after.keys());
  const tall = Math.max(170, lines.length * LABEL);
  const x = (round) => LEFT + (round / rounds) * (WIDTH - LEFT - RIGHT);
  const y = (total) => TOP + ((high - total) / (high - low)) * tall;

  let above = -Infinity;
  const drawn = lines.map(({ player, points }, at) => {
    const lowest = TOP + tall - (lines.length - 1 - at) * LABEL;
    above = Math.min(Math.max(y(player.points), above + LABEL), lowest);
    const path = points.map(([round, total]) => [x(round), y(total)]);
    const [x1, y1] = path[path.length - 1];
    const name = shortened(player.name, game.players, NAME_LETTERS);
    return h(
      "g",
      { class: `series-${player.id % COLOURS}` },
      h("line.leader", { x1, y1, x2: x1 + 15, y2: above }),
      h("circle", { cx: x1, cy: y1, r: 3.5 }),
      h("polyline", { points: path.join(" "), "stroke-dasharray": DASHES[player.id % 3] }),
      h(
        "text",
        { x: x(rounds) + 18, y: above + 4 },
        `${signed(player.points)} \u2068${name}\u2069`,
      ),
    );
  });
  const level = (total) => [
    h("line", { x1: LEFT, x2: x(rounds), y1: y(total), y2: y(total) }),
    h("text", { x: LEFT - 5, y: y(total) + 4, "text-anchor": "end" }, signed(total)),
  ];
  const foot = { x: x(rounds), y: TOP + tall + FOOT - 4, "text-anchor": "end" };
  return h(
    "section.card.stack",
    h("h2", "Points"),
    h(
      "svg.chart",
      {
        viewBox: `0 0 ${WIDTH} ${TOP + tall + FOOT}`,
        role: "img",
        "aria-label": "Points after each round, as in the table of rounds",
      },
      h("g.axes", [...new Set([low, 0, high])].map(level), h("text", foot, `round ${rounds}`)),
      drawn,
    ),
  );
}
