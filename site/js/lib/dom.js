// Short ways to find, make and read the parts of a page.

/** An element that the templates are known to write.
 * @param {ParentNode} parent @param {string} selector */
export const one = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/** @param {ParentNode} parent @param {string} selector */
export const all = (parent, selector) =>
  /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/** @param {Event} event @param {string} selector @returns {HTMLElement | null} */
export const hit = (event, selector) => /** @type {Element} */ (event.target).closest(selector);

/** @param {string | undefined} query such as `layer=4&head=3` @returns {Settings} */
export const fromQuery = (query) => Object.fromEntries(new URLSearchParams(query));

/** Whether the address has a word such as `?light` in its query. @param {string} name */
export const hasFlag = (name) => new URLSearchParams(location.search).has(name);

/** @template {keyof HTMLElementTagNameMap} Name @param {Name} name
 * @param {Partial<HTMLElementTagNameMap[Name]>} properties @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Name]} */
export function make(name, properties = {}, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

/** A screen reader repeats a live region that is written again, so words that are there already are left.
 * @param {HTMLElement} element @param {string} words */
export function say(element, words) {
  if (element.textContent !== words) element.textContent = words;
}

/** Resolves once an element is not marked as busy. @param {HTMLElement} element @returns {Promise<void>} */
export const whenIdle = (element) =>
  new Promise((resolve) => {
    const watcher = new MutationObserver(look);
    function look() {
      if (element.ariaBusy === "true") return;
      watcher.disconnect();
      resolve();
    }
    watcher.observe(element, { attributeFilter: ["aria-busy"] });
    look();
  });
