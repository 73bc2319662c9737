// Draws every <figure class="plot" data-plot>, from the JSON inside it or at its data-src.

import { html } from "./dom.js";

const KINDS = ["boundary", "histogram", "lines", "scatter", "tree"];
const latest = new WeakMap();

export async function show(figure, data) {
  latest.set(figure, data);
  const kind = KINDS.find((each) => each === data.kind);
  const body = html("div", { class: "plot-body" });
  await (await import(`./${kind}.js`)).draw(body, data, figure);
  if (latest.get(figure) !== data) return;
  body.append(html("p", { class: "unseen" }, data.summary));
  if (data.note) body.append(html("p", { class: "plot-note", "aria-hidden": true }, data.note));
  const old = figure.querySelector(".plot-body");
  const focused = old?.contains(document.activeElement);
  old?.remove();
  figure.prepend(body);
  if (focused) body.querySelector("[tabindex]")?.focus();
}

async function load(figure) {
  try {
    const { src } = figure.dataset;
    await show(figure, src ? await (await fetch(src)).json() : JSON.parse(figure.querySelector("script").textContent));
  } catch (error) {
    figure.prepend(html("p", { class: "plot-body empty" }, `This plot couldn't be loaded. ${figure.ariaLabel ?? ""}`));
    throw error;
  }
}

const nearby = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearby.unobserve(target);
      load(target);
    }
  },
  { rootMargin: "300px" },
);

function drawNew() {
  for (const figure of document.querySelectorAll("figure.plot[data-plot]")) {
    if (latest.has(figure)) continue;
    latest.set(figure, null);
    if (figure.dataset.src) nearby.observe(figure);
    else load(figure);
  }
}

drawNew();
document.addEventListener("htmx:afterSettle", drawNew);
