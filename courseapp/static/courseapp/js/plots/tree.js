import { html, keepPainted, shorten, svg } from "./dom.js";

const [LETTER, LEVEL, BOX, GAP] = [7, 72, 26, 10];
const SMALLEST = 0.75;

// Each subtree keeps the left and right edges of its levels, so that neighbours sit as close as they can.
function layOut(nodes) {
  for (const node of nodes.toReversed()) {
    const half = Math.max(node.width, node.branch.length * LETTER) / 2;
    const [lefts, rights] = [[], []];
    for (const child of node.children) {
      child.shift = Math.max(0, ...child.lefts.map((left, level) => (rights[level] ?? -Infinity) + GAP - left));
      child.lefts.forEach((left, level) => (lefts[level] ??= left + child.shift));
      child.rights.forEach((right, level) => (rights[level] = right + child.shift));
    }
    const middle = (node.children.at(-1)?.shift ?? 0) / 2;
    for (const child of node.children) child.shift -= middle;
    node.lefts = [-half, ...lefts.map((left) => left - middle)];
    node.rights = [half, ...rights.map((right) => right - middle)];
  }
  for (const node of nodes) {
    const parent = nodes[node.parent];
    node.x = parent ? parent.x + node.shift : GAP - Math.min(...node.lefts);
    node.y = parent ? parent.y + LEVEL : GAP + BOX / 2;
  }
  return [nodes[0].x + Math.max(...nodes[0].rights) + GAP, nodes.at(-1).y + BOX / 2 + GAP];
}

const outline = (node) => html("li", {}, [node.branch, node.text].filter(Boolean).join(": "), !!node.children.length && html("ul", {}, node.children.map(outline)));

export function draw(body, data) {
  const nodes = data.nodes.map((node) => ({ ...node, children: [], width: shorten(node.text, 36).length * LETTER + 18 }));
  for (const node of nodes) nodes[node.parent]?.children.push(node);
  const [width, height] = layOut(nodes);
  const branches = nodes.slice(1).map((node) => [node, nodes[node.parent]]);
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true },
    branches.map(([{ x, y }, from]) => svg("path", { d: `M${from.x} ${from.y}V${from.y + 18}C${from.x} ${from.y + 30} ${x} ${from.y + 18} ${x} ${y - 34}V${y}` })),
    branches.map(([{ x, y, branch }]) => svg("text", { class: "branch", x, y: y - BOX / 2 - 7 }, branch)),
    nodes.map(({ x, y, width, text, leaf }) =>
      svg(
        "g",
        { class: leaf ? "leaf" : "test" },
        svg("title", {}, text),
        svg("rect", { x: x - width / 2, y: y - BOX / 2, width, height: BOX, rx: leaf ? 4 : BOX / 2 }),
        svg("text", { x, y: y + 4 }, shorten(text, 36)),
      ),
    ),
  );
  const view = html("div", { class: "plot-tree", tabindex: 0, role: "group", "aria-label": "The tree, which scrolls" }, picture);
  const whole = html("input", { type: "checkbox", onchange: fit });
  const choice = html("label", { class: "check plot-note" }, whole, "Shrink the whole tree to fit");
  body.append(view, choice, html("ul", { class: "unseen" }, outline(nodes[0])));

  // Unless asked, it scrolls sooner than become unreadable.
  function fit() {
    const fitting = Math.min(1, view.clientWidth / width);
    const scale = whole.checked ? fitting : Math.max(SMALLEST, fitting);
    choice.hidden = fitting >= SMALLEST;
    picture.style.width = `${width * scale}px`;
    view.scrollLeft = nodes[0].x * scale - view.clientWidth / 2;
  }
  keepPainted(view, fit);
}
