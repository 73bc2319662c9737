// A scatter plot over a picture of what a classifier predicts at each place.

import { ARROWS, clamp, html } from "./dom.js";
import { channels, classColour, surface } from "./points.js";
import { draw as drawScatter } from "./scatter.js";

// The rest is the page's surface, which lets a point stand out on its own class's colour.
const STRENGTH = 0.5;

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function mix(grid, size, levels) {
  const image = new ImageData(size, size);
  const [cells, pixels, ground] = [size * size, image.data, channels(surface())];
  const colours = Array.from({ length: grid.length / cells }, (_, code) => channels(classColour(code)));
  for (let channel = 0; channel < 3; channel++) {
    const shifts = colours.map((colour) => ((colour[channel] - ground[channel]) * STRENGTH) / levels);
    for (let cell = 0; cell < cells; cell++) {
      let value = ground[channel];
      for (let code = 0; code < shifts.length; code++) value += grid[code * cells + cell] * shifts[code];
      pixels[cell * 4 + channel] = value;
      pixels[cell * 4 + 3] = 255;
    }
  }
  return image;
}

function allowPicking(frame, figure) {
  const cursor = frame.area.appendChild(html("span", { class: "plot-cursor" }));
  // The figure outlasts a redraw, so it keeps the cursor's place.
  const place = (figure.cursorPlace ??= [0.5, 0.5]);
  const showCursor = () => Object.assign(cursor.style, { left: `${place[0] * 100}%`, top: `${place[1] * 100}%` });
  const pick = (pixels) => {
    const [x, y] = frame.valuesAt(pixels).map((value) => Number(value.toPrecision(6)));
    figure.dispatchEvent(new CustomEvent("plot:pick", { bubbles: true, detail: { x, y } }));
  };
  Object.assign(frame.area, { tabIndex: 0, role: "application", ariaLabel: "Move with the arrow keys, and press Enter to add a point" });
  frame.area.addEventListener("click", (event) => pick(frame.placeOf(event)));
  frame.area.addEventListener("keydown", (event) => {
    if (event.key === "Enter") pick([place[0] * frame.width, place[1] * frame.height]);
    else if (ARROWS[event.key]) ARROWS[event.key].forEach((step, way) => (place[way] = clamp(place[way] + step / 40, 0, 1)));
    else return;
    event.preventDefault();
    showCursor();
  });
  showCursor();
}

export async function draw(body, data, figure) {
  const { size, levels, classes } = data;
  const grid = await unpack(data.grid);
  const canvas = html("canvas", { width: size, height: size, "aria-hidden": true });
  const frame = drawScatter(body, data, {
    paint: () => canvas.getContext("2d").putImageData(mix(grid, size, levels), 0, 0),
    describe(across, down) {
      const [column, row] = [across, down].map((share) => clamp(Math.floor(share * size), 0, size - 1));
      const chances = classes.map((name, code) => [name, grid[(code * size + row) * size + column] / levels]);
      return chances.filter(([, chance]) => chance > 0).map(([name, chance]) => `${name}: about ${Math.round(chance * 20) * 5}%`).join("\n");
    },
  });
  frame.area.prepend(canvas);
  if ("pick" in figure.dataset) allowPicking(frame, figure);
}
