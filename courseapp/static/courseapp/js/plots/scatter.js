import { legend, svg } from "./dom.js";
import { fitted, format, Frame } from "./frame.js";
import { jitter, paintPoints, pointSize } from "./points.js";

// `backdrop` may paint under the points, and describe the places where there is none.
export function draw(body, data, backdrop = {}) {
  const { x, y, codes, classes, errors = [] } = data;
  const spread = (axis, salt) => axis.values.map((value, row) => value + (axis.labels ? 0.6 * jitter(row, salt) : 0));
  const [across, up] = [spread(x, 0), spread(y, 1)];
  const size = pointSize(codes.length);
  let xs, ys;

  const frame = new Frame(body, fitted(x, across), fitted(y, up), () => {
    [xs, ys] = [across.map(frame.x), up.map(frame.y)];
    backdrop.paint?.(frame);
    paintPoints(canvas, frame, { xs, ys, codes, size, rim: codes.length <= 500 ? 1 : 0 });
    frame.marks.replaceChildren(...errors.map((point) => svg("circle", { class: "ring", cx: xs[point], cy: ys[point], r: size / 2 + 3 })));
  });
  const canvas = frame.addCanvas();

  frame.explain((left, top) => {
    let [point, nearest] = [-1, 9];
    for (let each = 0; each < xs.length; each++) {
      const distance = Math.hypot(xs[each] - left, ys[each] - top);
      if (distance <= nearest) [point, nearest] = [each, distance];
    }
    if (point < 0) return backdrop.describe?.(left / frame.width, top / frame.height);
    const predicted = data.predicted?.[errors.indexOf(point)];
    const values = [x, y].map((axis) => `${axis.title}: ${format(axis.values[point], axis)}`);
    return [`Row ${data.rows[point]}: ${classes[codes[point]]}${predicted ? `, predicted ${predicted}` : ""}`, ...values].join("\n");
  });
  if (classes.length > 1) body.append(legend(classes));
  return frame;
}
