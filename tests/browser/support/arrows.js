// Evaluated in a page. Lists the parts of pictures that neither Tab nor any run of arrow keys reaches.
() =>
  [...document.querySelectorAll(".drawing svg[role]")].flatMap((picture) => {
    const parts = [...picture.querySelectorAll("[role=button], [role=slider]")].filter((part) =>
      part.checkVisibility({ visibilityProperty: true }) && !part.closest(".away"),
    );
    const reached = new Set(parts.filter((part) => part.tabIndex === 0));
    for (const part of reached) {
      if (part.dataset.drag || reached.size === parts.length) continue;
      for (const key of ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]) {
        part.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        if (parts.includes(document.activeElement)) reached.add(document.activeElement);
      }
    }
    return parts.filter((part) => !reached.has(part)).map((part) => part.ariaLabel);
  });
