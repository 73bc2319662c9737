// The boundary visualizer redraws at every change, and takes new points from clicks on a plot.

import "../plots/boundary.js";

const TYPING_PAUSE = 350;
const form = document.getElementById("start");
const result = document.getElementById("result");
const points = () => JSON.parse(form.elements.points.value || "[]");
let timer;

function redraw(pause = 0) {
  clearTimeout(timer);
  timer = setTimeout(() => form.requestSubmit(), pause);
}

function setPoints(list) {
  form.elements.points.value = JSON.stringify(list);
  form.querySelector(".added").hidden = !list.length;
}

form.addEventListener("submit", () => clearTimeout(timer));

form.addEventListener("input", ({ target }) => {
  if (target.name === "adding" || target.name.endsWith(".paste")) return;
  if (["x", "y", "class_name"].includes(target.name)) setPoints([]);
  redraw(target.matches("select, [type=checkbox]") ? 0 : TYPING_PAUSE);
});

form.addEventListener("click", ({ target }) => {
  if (!target.dataset.keep) return;
  setPoints(points().slice(0, Number(target.dataset.keep)));
  redraw();
});

result.addEventListener("plot:pick", ({ detail: { x, y } }) => {
  const label = form.elements.adding.value;
  if (!label) return;
  setPoints([...points(), [x, y, label]]);
  redraw();
});

// The old pictures stand in until the new ones are drawn, so that nothing flickers and the focus is kept.
let [bodies, focused] = [[], null];

result.addEventListener("htmx:beforeSwap", () => {
  bodies = [...result.querySelectorAll(".plot-body")];
  focused = bodies.some((body) => body.contains(document.activeElement)) ? document.activeElement : null;
});

result.addEventListener("htmx:afterSwap", () => {
  result.querySelectorAll("figure.plot").forEach((figure, at) => bodies[at] && figure.prepend(bodies[at]));
  focused?.focus({ preventScroll: true });
  setPoints(points());
});

setPoints(points());
