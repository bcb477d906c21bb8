// Firefox before 119 has ARIA's attributes, but not the properties that stand for them.

const PROPERTIES = ["role", "ariaBusy", "ariaExpanded", "ariaLabel", "ariaPressed"];

export function reflectAria() {
  for (const property of PROPERTIES.filter((name) => !(name in Element.prototype))) {
    const attribute = property.replace("aria", "aria-").toLowerCase();
    Object.defineProperty(Element.prototype, property, {
      get() {
        return this.getAttribute(attribute);
      },
      set(value) {
        if (value === null) this.removeAttribute(attribute);
        else this.setAttribute(attribute, value);
      },
    });
  }
}
