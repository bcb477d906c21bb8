// The page's modules and styles are named in links, whose checksums the browser holds them to.

import { all, one } from "./dom.js";

/** The browser's cache may be holding a bad copy, which a reload would leave there. @param {Element[]} links */
export function fetchAfresh(links) {
  for (const link of /** @type {HTMLLinkElement[]} */ (links))
    fetch(link.href, { cache: "reload" })
      .then((response) => response.blob())
      .catch(() => {});
}

/** The tools whose stylesheets are in the page, or on their way. @type {Map<string, Promise<unknown>>} */
const styled = new Map();

/** A stylesheet stays for the rest of the visit, unless it fails. @param {string} name @param {HTMLElement} link */
function addStyle(name, link) {
  if (!styled.has(name)) {
    const loading = new Promise((onload, onerror) => Object.assign(link, { onload, onerror }));
    loading.catch(() => {
      styled.delete(name);
      link.remove();
    });
    styled.set(name, loading);
    document.head.append(link);
  }
  return styled.get(name);
}

/** Import a tool and wait for its styles, but only if its files are the ones that the build wrote.
 * @template T @param {string} name @param {() => Promise<T>} load */
export async function importChecked(name, load) {
  const template = /** @type {HTMLTemplateElement} */ (one(document, `[data-scripts=${name}]`));
  const links = document.importNode(template.content, true);
  const [modules, sheets] = [all(links, "[rel=modulepreload]"), all(links, "[rel=stylesheet]")];
  document.head.append(...modules);
  try {
    const [tool] = await Promise.all([load(), ...sheets.map((sheet) => addStyle(name, sheet))]);
    return tool;
  } catch (error) {
    fetchAfresh([...modules, ...sheets]);
    throw error;
  } finally {
    for (const link of modules) link.remove();
  }
}
