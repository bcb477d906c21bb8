// The page's modules are named in preload links, whose checksums the browser holds them to.

/** The browser's cache may be holding a bad copy, which a reload would leave there. @param {Element[]} links */
export function fetchAfresh(links) {
  for (const link of /** @type {HTMLLinkElement[]} */ (links))
    fetch(link.href, { cache: "reload" })
      .then((response) => response.blob())
      .catch(() => {});
}

/** Import a tool, but only if its files are the ones that the build wrote.
 * @template T @param {string} name @param {() => Promise<T>} load */
export async function importChecked(name, load) {
  const template = /** @type {HTMLTemplateElement} */ (document.querySelector(`[data-scripts=${name}]`));
  const links = [...document.importNode(template.content, true).children];
  document.head.append(...links);
  try {
    return await load();
  } catch (error) {
    fetchAfresh(links);
    throw error;
  } finally {
    for (const link of links) link.remove();
  }
}
