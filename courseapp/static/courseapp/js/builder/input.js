// Mouse, touch and keyboard on the plot.

import { ARROWS, clamp } from "../plots/dom.js";
import { format } from "../plots/frame.js";
import { apart } from "./pen.js";

const ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

const inArea = ([x, y], frame) => [clamp(x, 0, frame.width), clamp(y, 0, frame.height)];
const middle = ([[ax, ay], [bx, by]]) => [(ax + bx) / 2, (ay + by) / 2];

export function listenToPointers(plane, pen) {
  const { frame } = plane;
  const { stage } = frame;
  const down = new Map();

  stage.addEventListener("pointerdown", (event) => {
    if (event.button === 2) return;
    const place = frame.placeOf(event);
    stage.setPointerCapture(event.pointerId);
    down.set(event.pointerId, place);
    if (down.size > 1) pen.abandon();
    else if (pen.tool !== "pan" && event.button === 0 && !event.shiftKey) pen.press(inArea(place, frame), event.pointerType === "touch" ? 22 : 10);
  });

  stage.addEventListener("pointermove", (event) => {
    const place = frame.placeOf(event);
    const before = [...down.values()];
    plane.overlay.cursor = pen.trail.length ? inArea(place, frame) : null;
    if (!down.has(event.pointerId)) {
      stage.dataset.grip = pen.tool === "pan" || !!pen.gripAt(place, 10);
      return pen.hover(inArea(place, frame));
    }
    const now = [...down.set(event.pointerId, place).values()];
    if (pen.stroke) pen.drag(inArea(place, frame));
    else if (now.length === 1) plane.move(before[0], place);
    else plane.move(middle(before), middle(now), apart(...now) / apart(...before) || 1);
  });

  stage.addEventListener("pointerup", (event) => {
    plane.overlay.cursor = null;
    if (down.delete(event.pointerId) && pen.stroke) pen.release(inArea(frame.placeOf(event), frame));
  });

  stage.addEventListener("pointercancel", (event) => {
    down.delete(event.pointerId);
    pen.abandon();
  });

  // Even with touch-action off, Chromium turns a quick stroke into an unseen fling that swallows the next tap.
  stage.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });

  // A plain wheel is left to scroll the page. A pinch on a trackpad arrives as a wheel with Ctrl.
  stage.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey && pen.tool !== "pan") return;
    event.preventDefault();
    plane.zoom(Math.exp(-clamp(event.deltaY, -30, 30) / 100), frame.placeOf(event));
  });
}

export function listenToKeys(plane, pen, accept, say) {
  const { frame } = plane;
  let shares = [0.5, 0.5];
  const cursor = () => (plane.overlay.cursor = [shares[0] * frame.width, shares[1] * frame.height]);

  function step(way, size) {
    const from = cursor();
    if (pen.tool === "pan") return plane.move(from, from.map((at, axis) => at - way[axis] * 40));
    shares = shares.map((share, axis) => clamp(share + way[axis] * size, 0, 1));
    pen.hover(cursor());
    say(plane.valuesAt(cursor()).map((value, axis) => `${plane.attributes[axis].title} ${format(value, plane.attributes[axis])}`).join(", "));
  }

  frame.stage.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (ARROWS[key]) step(ARROWS[key], event.shiftKey ? 0.004 : 0.025);
    else if (ZOOMS[key]) plane.zoom(ZOOMS[key], cursor());
    else if (key === "0") plane.fit();
    else if (key === " ") pen.tool === "pan" || pen.tap(cursor(), 1);
    else if (key === "Backspace") pen.trail.length && pen.propose(null, pen.trail.slice(0, -1));
    else if (key !== "Enter") return;
    else if (!pen.trail.length) accept();
    else if (pen.tool === "polygon") pen.close();
    else pen.propose(pen.split);
    event.preventDefault();
  });
  frame.stage.addEventListener("focus", () => frame.stage.matches(":focus-visible") && pen.hover(cursor()));
  frame.stage.addEventListener("blur", () => {
    plane.overlay.cursor = null;
    plane.paintOverlay();
  });
}
