// A reader's visit, made by the page itself. bench/memory.py serves this and measures after each step.

/** @param {string} selector */
const part = (selector) => /** @type {HTMLInputElement | null} */ (document.querySelector(selector));

/** Until the figure is at rest, agreeing to any download. @param {string} instrument */
async function settle(instrument) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, 200));
    const accept = part(".offer:not([hidden]) [data-do=accept]");
    if (accept) accept.click();
    else if (part(`[data-instrument=${instrument}][aria-busy=false]`)) return;
  }
}

/** @param {string} instrument @param {[name: string, value: string][]} inputs */
async function step(instrument, inputs) {
  if (!part(`[data-instrument=${instrument}]`)) {
    document.body
      .appendChild(Object.assign(document.createElement("a"), { href: `../${instrument}/` }))
      .click();
  }
  await settle(instrument);
  for (const [name, value] of inputs) {
    Object.assign(part(`[name=${name}]`) ?? {}, { value });
    part(`[name=${name}]`)?.dispatchEvent(new Event("input", { bubbles: true }));
    await settle(instrument);
  }
  const state = part("[role=alert]")?.textContent || part("figure")?.dataset.source;
  await fetch(`/measure?${state}`);
}

for (const [instrument, inputs] of await (await fetch("/steps")).json()) await step(instrument, inputs);
