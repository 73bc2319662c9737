// Two axes round a plotting area. An axis is {title, min, max} or {title, labels}.

import { html, keepPainted, shorten, svg } from "./dom.js";

const LETTER = 6.6;

export function format(value, axis = {}) {
  if (axis.labels) return axis.labels[Math.round(value)] ?? "";
  if (axis.date) return new Date(value).toJSON()?.slice(0, axis.max - axis.min > 5e8 ? 10 : 16).replace("T", " ") ?? "";
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(10));
  return size >= 1e9 || (size > 0 && size < 1e-4) ? rounded.toExponential() : String(rounded);
}

// The axis, with room for these values unless it states its own range.
export function fitted(axis, values, margin = 0.05) {
  if (axis.labels) return { ...axis, min: -0.5, max: axis.labels.length - 0.5 };
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  if (low > high) [low, high] = [0, 1];
  const room = (high - low) * margin || Math.abs(low) * 0.1 || 1;
  return { min: low - room, max: high + room, ...axis };
}

function ticks(axis, most) {
  const rough = Math.max((axis.max - axis.min) / Math.max(most, 2), axis.labels || axis.whole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = axis.labels ? Math.ceil(rough) : power * [1, 2, 5, 10].find((each) => each * power >= rough);
  const first = Math.ceil(axis.min / step - 1e-9);
  const count = Math.min(60, Math.floor(axis.max / step + 1e-9) - first + 1);
  return Array.from({ length: count }, (_, place) => (first + place) * step);
}

export class Frame {
  // `paint(frame)` fills `marks`, or canvases put in `area`. Positions count from the area's corner.
  constructor(parent, xAxis, yAxis, paint) {
    Object.assign(this, { xAxis, yAxis, paint });
    this.axes = svg("svg", { class: "plot-axes", "aria-hidden": true });
    this.marks = svg("svg", { class: "plot-marks", "aria-hidden": true });
    this.area = html("div", { class: "plot-area" }, this.marks);
    this.stage = parent.appendChild(html("div", { class: "plot-stage" }, this.axes, this.area));
    keepPainted(this.stage, () => this.draw());
  }

  x = (value) => ((value - this.xAxis.min) / (this.xAxis.max - this.xAxis.min)) * this.width;
  y = (value) => ((this.yAxis.max - value) / (this.yAxis.max - this.yAxis.min)) * this.height;

  valuesAt([x, y]) {
    const { xAxis, yAxis } = this;
    return [xAxis.min + (x / this.width) * (xAxis.max - xAxis.min), yAxis.max - (y / this.height) * (yAxis.max - yAxis.min)];
  }

  placeOf({ clientX, clientY }) {
    const box = this.area.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top];
  }

  addCanvas() {
    return this.area.insertBefore(html("canvas", { "aria-hidden": true }), this.marks);
  }

  draw() {
    const { xAxis, yAxis, stage } = this;
    const [top, right, bottom] = [6, 10, xAxis.title ? 42 : 24];
    this.height = Math.max(1, stage.clientHeight - top - bottom);
    const rows = ticks(yAxis, this.height / (yAxis.labels ? 16 : 40)).map((at) => [at, shorten(format(at, yAxis), 16)]);
    const letters = Math.max(yAxis.letters ?? 1, ...rows.map(([, text]) => text.length));
    const left = Math.round(letters * LETTER + (yAxis.title ? 30 : 12));
    this.width = Math.max(1, stage.clientWidth - left - right);
    const columns = ticks(xAxis, this.width / (xAxis.labels ? 34 : xAxis.date ? 120 : 56));
    const room = xAxis.labels ? Math.floor(this.width / columns.length / LETTER) : 20;
    const [middle, centre] = [top + this.height / 2, left + this.width / 2];
    this.axes.replaceChildren(
      ...rows.flatMap(([at, text]) => [
        svg("path", { d: `M${left - 4} ${Math.round(top + this.y(at)) + 0.5}h${this.width + 4}` }),
        svg("text", { x: left - 7, y: top + this.y(at) + 4, "text-anchor": "end" }, text),
      ]),
      ...columns.flatMap((at) => [
        svg("path", { d: `M${Math.round(left + this.x(at)) + 0.5} ${top + this.height + 4}v${xAxis.labels ? -4 : -4 - this.height}` }),
        svg("text", { x: left + this.x(at), y: top + this.height + 17 }, shorten(format(at, xAxis), room)),
      ]),
      svg("text", { class: "title", x: centre, y: top + this.height + 36 }, xAxis.title ?? ""),
      svg("text", { class: "title", transform: `translate(12 ${middle}) rotate(-90)` }, yAxis.title ?? ""),
    );
    Object.assign(this.area.style, { left: `${left}px`, top: `${top}px`, width: `${this.width}px`, height: `${this.height}px` });
    this.paint(this);
  }

  // Shows what `describe(x, y)` says about the place under the pointer, if anything.
  explain(describe) {
    const tip = this.stage.appendChild(html("div", { class: "plot-tip", hidden: "" }));
    const show = (event) => {
      const [x, y] = this.placeOf(event);
      tip.textContent = describe(x, y) || "";
      tip.hidden = !tip.textContent;
      const left = Math.min(this.area.offsetLeft + x + 12, this.stage.clientWidth - tip.offsetWidth);
      Object.assign(tip.style, { left: `${Math.max(0, left)}px`, top: `${y - tip.offsetHeight - 4}px` });
    };
    this.area.addEventListener("pointermove", show);
    this.area.addEventListener("pointerdown", show);
    this.area.addEventListener("pointerleave", (event) => (tip.hidden ||= event.pointerType === "mouse"));
  }
}
