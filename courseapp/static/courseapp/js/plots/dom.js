// Small builders. Children are nodes or text, never markup, so names from a dataset stay text.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== false && child != null));
  return node;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export const shorten = (text, most) => (text.length > most ? `${text.slice(0, Math.max(1, most - 1))}…` : text);

// Past ten classes the colours repeat, each time with other shapes.
export const shapeOf = (code) => (code + Math.floor(code / 10)) % 10;

export const classLook = (code) => `class-${code % 10} shape-${shapeOf(code)}`;

export const swatch = (code) => html("span", { class: `swatch ${classLook(code)}` });

export const legend = (names, codes = names.map((_, code) => code)) =>
  html("ul", { class: "plot-legend" }, names.map((name, place) => html("li", {}, swatch(codes[place]), name)));

// Calls `paint` whenever `node` changes size, and when the theme changes.
export function keepPainted(node, paint) {
  const theme = matchMedia("(prefers-color-scheme: dark)");
  const sizes = new ResizeObserver(repaint);
  function repaint() {
    if (node.isConnected) return node.clientWidth && paint();
    sizes.disconnect();
    theme.removeEventListener("change", repaint);
  }
  sizes.observe(node);
  theme.addEventListener("change", repaint);
}
