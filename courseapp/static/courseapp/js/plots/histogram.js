import { classLook, legend, svg } from "./dom.js";
import { fitted, Frame } from "./frame.js";

export function draw(body, { x, classes, bars, counts }, figure) {
  const small = figure.matches(".small");
  const totals = counts.map((row) => row.reduce((sum, count) => sum + count, 0));
  const span = (bar) => (x.edges ? x.edges.slice(bar, bar + 2) : [bar - 0.4, bar + 0.4]);
  const xAxis = fitted({ ...x, title: small ? null : x.title }, x.edges, 0.02);
  const yAxis = { title: small ? null : "Instances", min: 0, max: Math.max(1, ...totals) * 1.05, whole: true };

  const frame = new Frame(body, xAxis, yAxis, () => {
    const blocks = counts.flatMap((row, bar) => {
      const [left, right] = span(bar).map(frame.x);
      let stacked = 0;
      return row.flatMap((count, code) => {
        const [bottom, top] = [frame.y(stacked), frame.y((stacked += count))];
        const box = { x: left + 0.5, y: top, width: Math.max(1, right - left - 1), height: bottom - top };
        return count ? svg("rect", { class: `block ${classLook(code)}`, ...box }) : [];
      });
    });
    frame.marks.replaceChildren(...blocks);
  });
  frame.explain((left) => {
    const bar = bars.findIndex((_, each) => left >= frame.x(span(each)[0]) && left < frame.x(span(each)[1]));
    if (bar < 0) return "";
    const parts = classes.length > 1 ? classes.flatMap((name, code) => (counts[bar][code] ? `${name}: ${counts[bar][code]}` : [])) : [];
    return [`${bars[bar]}: ${totals[bar]} in all`, ...parts].join("\n");
  });
  if (classes.length > 1) body.append(legend(classes));
}
