// Parts of a page that keep themselves up to date, every `data-live` seconds while someone is looking.
// They pause while they hold the keyboard's focus or a selection, which a swap would take away, and while
// the pointer is on one of their forms, lest another row's button come under it.

for (const part of document.querySelectorAll("[data-live]")) {
  setInterval(() => {
    const selection = getSelection();
    const isInUse = part.querySelector(":focus-visible, form:hover") || (!selection.isCollapsed && part.contains(selection.anchorNode));
    if (!document.hidden && !isInUse) part.dispatchEvent(new Event("refresh"));
  }, part.dataset.live * 1000);
}
