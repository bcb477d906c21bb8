// Evaluated in a page. Notes what an unmarked figure and its controls show: now, and if `watching`, at every
// frame and every change.
(watching) => {
  const MARKED = "[data-status=busy], [data-status=offer], [data-status=problem], [data-composing]";
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const contentOf = (root) =>
    all(root, ".readout, .drawing :is(text, [data-follow])")
      .filter((part) => !part.closest(".away"))
      .map((part) => `${part.textContent} ${part.style.getPropertyValue("--v")}`)
      .join("|");
  const sights = new Set();

  function look() {
    const figure = document.querySelector("figure");
    if (!figure || figure.matches(MARKED)) return;
    const controls = all(figure, "[name]").map((c) => [c.name, c.type === "checkbox" ? String(c.checked) : c.value]);
    const views = all(figure, "[data-select][aria-pressed=true]").map((part) => part.dataset.select.split("="));
    const { instrument, source } = figure.dataset;
    const settings = Object.fromEntries([...controls, ...views]);
    sights.add(JSON.stringify({ instrument, source, settings, content: contentOf(figure) }));
  }
  function everyFrame() {
    look();
    if (watching) requestAnimationFrame(everyFrame);
  }
  everyFrame();
  if (watching) new MutationObserver(look).observe(document.body, { subtree: true, childList: true, attributes: true });
  return { sights, read: (markup) => contentOf(new DOMParser().parseFromString(markup, "text/html")) };
};
