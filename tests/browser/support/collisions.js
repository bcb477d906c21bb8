// Evaluated in a page. Lists the labels that overlap another or stick out of their figure.
() => {
  const faults = [];
  for (const picture of document.querySelectorAll("figure svg")) {
    const frame = picture.closest("form").getBoundingClientRect();
    const panel = picture.getBoundingClientRect();
    const labels = [...picture.querySelectorAll("text")]
      .map((text) => ({ text, box: text.getBoundingClientRect() }))
      .filter(({ text, box }) => box.width && text.textContent.trim());
    const where = picture.closest("figure").dataset.instrument;
    labels.forEach(({ text, box }, index) => {
      const slack = 12;
      const sideways = box.left < Math.max(frame.left, panel.left - slack) || box.right > Math.min(frame.right, panel.right + slack);
      if (sideways || box.top < panel.top - slack || box.bottom > panel.bottom + slack) {
        faults.push(`${where}: "${text.textContent}" sticks out`);
      }
      for (const other of labels.slice(0, index)) {
        // The boxes of slanted labels overlap where their letters do not.
        if ([text, other.text].every((label) => /rotate\((?!-?90)/.test(label.getAttribute("transform")))) continue;
        const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
        const down = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
        const line = Math.min(box.height, other.box.height, box.width * 2, other.box.width * 2);
        const [short, long] = text.hasAttribute("transform") ? [across, down] : [down, across];
        const height = text.hasAttribute("transform") ? Math.min(box.width, other.box.width) : line;
        if (long > 1 && short > 0.36 * height) faults.push(`${where}: "${text.textContent}" overlaps "${other.text.textContent}"`);
      }
    });
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  return faults;
};
