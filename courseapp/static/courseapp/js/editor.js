// The lesson editor: line numbers, faults beside their lines, and a preview that waits for its keys.

const form = document.getElementById("source");
const text = form.elements.text;
const draft = document.getElementById("draft");
const lines = Object.assign(document.createElement("div"), { className: "lines", ariaHidden: "true" });
let unsaved = "unsaved" in form.dataset;
let polling;

function drawLines() {
  const rows = text.value.split("\n").map((line) => Object.assign(document.createElement("div"), { textContent: line }));
  lines.replaceChildren(...rows);
}

function showDraft() {
  drawLines();
  for (const { dataset } of draft.querySelectorAll("[data-line]")) {
    const row = lines.children[dataset.line - 1];
    if (row) row.dataset.fault = [row.dataset.fault, dataset.fault].filter(Boolean).join(" ");
  }
  clearTimeout(polling);
  if (draft.querySelector("[data-pending]")) polling = setTimeout(() => draft.dispatchEvent(new Event("refresh")), 700);
}

function goToLine(number) {
  const start = text.value.split("\n").slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  text.focus({ preventScroll: true });
  text.setSelectionRange(start, start);
  lines.children[number - 1]?.scrollIntoView({ block: "center" });
}

text.before(lines);
showDraft();
draft.addEventListener("htmx:afterSettle", showDraft);
draft.addEventListener("click", ({ target }) => {
  const fault = target.closest("[data-line]");
  if (fault) goToLine(Number(fault.dataset.line));
});
text.addEventListener("input", () => {
  unsaved = true;
  drawLines();
});
window.addEventListener("submit", (event) => (unsaved &&= event.defaultPrevented));
window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
