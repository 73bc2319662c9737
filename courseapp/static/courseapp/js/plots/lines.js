import { classLook, legend, svg } from "./dom.js";
import { fitted, format, Frame } from "./frame.js";
import { shapePath } from "./points.js";

const DASHES = [null, "8 4", "2 3", "10 3 2 3"];

// A point is [x, y], or [x, mean, deviation].
export function draw(body, { x, y, series, curves }) {
  const all = series.flatMap(({ points }) => points);
  const heights = all.flatMap(([, mean, spread = 0]) => [mean - spread, mean + spread]);
  const settings = all.map(([at]) => at);
  const codes = series.map(({ code }, place) => code ?? place);
  const xAxis = fitted({ ...x, whole: !curves && settings.every(Number.isInteger) }, settings);

  const frame = new Frame(body, xAxis, fitted(y, heights, 0.1), () => {
    const trace = (points, way = 0) => points.map(([at, mean, spread = 0]) => `${frame.x(at)},${frame.y(mean + way * spread)}`);
    const drawn = series.map(({ points }, place) => {
      const line = svg("polyline", { class: "line", points: trace(points).join(" "), "stroke-dasharray": DASHES[place % 4] });
      const band = svg("polygon", { class: "band", points: [...trace(points, 1), ...trace(points, -1).reverse()].join(" ") });
      const whiskers = points.map((point) => svg("path", { class: "line", d: `M${trace([point], 1)}L${trace([point], -1)}` }));
      const dots = curves ? [] : points.map(([at, mean]) => svg("path", { class: "block", d: shapePath(codes[place], 11, frame.x(at), frame.y(mean)) }));
      // Named settings have no order, so nothing joins them.
      return svg("g", { class: classLook(codes[place]) }, x.labels ? whiskers : [band, line], dots);
    });
    const chance = curves ? [svg("path", { class: "guide", d: `M0 ${frame.height}L${frame.width} 0` })] : [];
    frame.marks.replaceChildren(...chance, ...drawn);
  });
  frame.marks.classList.add("unclipped");
  frame.explain((left, top) => {
    const distance = ([at, mean]) => Math.hypot(frame.x(at) - left, frame.y(mean) - top);
    const near = series.flatMap(({ name, points }) => points.filter((point) => distance(point) < 24).map((point) => ({ name, point })));
    if (!near.length) return "";
    const { name, point: [at, mean, spread] } = near.reduce((best, each) => (distance(each.point) < distance(best.point) ? each : best));
    return `${name}\n${x.title}: ${format(at, x)}\n${y.title}: ${Number(mean.toPrecision(4))}${spread ? ` ± ${Number(spread.toPrecision(2))}` : ""}`;
  });
  if (series.length > 1 || series[0]?.name !== y.title) body.append(legend(series.map(({ name }) => name), codes));
}
