// Points in each class's colour and shape, both of which the stylesheet defines.

import { html, shapeOf } from "./dom.js";

const token = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const pad = html("canvas", { width: 96, height: 96 }).getContext("2d", { willReadFrequently: true });
const sprites = new Map();

export const classColour = (code) => token(`--class-${code % 10}`);

export function channels(colour) {
  pad.fillStyle = colour;
  return [1, 3, 5].map((place) => parseInt(pad.fillStyle.slice(place, place + 2), 16));
}

export const surface = () => token("--surface");

export function shapePath(code, size, x = 0, y = 0) {
  const corners = token(`--shape-${shapeOf(code)}`).match(/[\d.]+/g);
  return `M${corners.map((percent, place) => (place % 2 ? y : x) + (percent / 100 - 0.5) * size).join(" ")}Z`;
}

// The same scatter for the same row every time, from -0.5 to 0.5.
export function jitter(row, salt) {
  let bits = Math.imul(row * 2 + salt + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  return ((bits ^ (bits >>> 13)) >>> 0) / 2 ** 32 - 0.5;
}

export const pointSize = (count) => (count > 8000 ? 4 : count > 2500 ? 5.5 : count > 500 ? 7.5 : 9.5);

function sprite(code, size, rim) {
  const key = [code, size, rim, classColour(code), surface()].join();
  if (!sprites.has(key)) {
    const side = Math.min(96, Math.ceil(size + 2 * rim));
    const path = new Path2D(shapePath(code, size, side / 2, side / 2));
    pad.clearRect(0, 0, 96, 96);
    Object.assign(pad, { fillStyle: classColour(code), strokeStyle: surface(), lineWidth: 2 * rim, lineJoin: "round" });
    if (rim) pad.stroke(path);
    pad.fill(path);
    sprites.set(key, pad.getImageData(0, 0, side, side));
  }
  return sprites.get(key);
}

// Stamps into one array of pixels, since a canvas call for each of 20,000 points can't keep up with a drag.
export function paintPoints(canvas, { width, height }, { xs, ys, codes, size, rim = 0 }) {
  const scale = devicePixelRatio;
  const image = new ImageData(Math.ceil(width * scale), Math.ceil(height * scale));
  const looks = [];
  for (let point = 0; point < codes.length; point++) {
    const look = (looks[codes[point]] ??= sprite(codes[point], size * scale, rim * scale));
    const [left, top] = [xs[point] * scale - look.width / 2, ys[point] * scale - look.width / 2];
    if (left > -look.width && left < image.width && top > -look.width && top < image.height) {
      stamp(image, look, Math.round(left), Math.round(top));
    }
  }
  Object.assign(canvas, { width: image.width, height: image.height }).getContext("2d").putImageData(image, 0, 0);
}

function stamp({ data: pixels, width, height }, { data: ink, width: side }, left, top) {
  const [first, last] = [Math.max(0, -left), Math.min(side, width - left)];
  for (let row = Math.max(0, -top); row < Math.min(side, height - top); row++) {
    let to = ((top + row) * width + left + first) * 4;
    for (let from = (row * side + first) * 4; from < (row * side + last) * 4; from += 4, to += 4) {
      const cover = ink[from + 3];
      if (cover > 127 || cover > pixels[to + 3]) {
        pixels[to] = ink[from];
        pixels[to + 1] = ink[from + 1];
        pixels[to + 2] = ink[from + 2];
        pixels[to + 3] += cover;
      }
    }
  }
}
