// "Forget everything": removes all that this book has stored in the browser, and nothing of another book's.

import { ROOT } from "../downloads/downloads.js";
import { openDialog } from "../lib/dialog.js";
import { one, say } from "../lib/dom.js";
import { ifStorage, keepLocally, localKeys } from "../lib/storage.js";
import { forgetAll } from "../lib/tab.js";
import { stop } from "../python/engine.js";
import { registration } from "./registration.js";
import { SavedBook } from "./saved-book.js";

const QUESTION = `
<p>This deletes every draft of code, the words that you typed, your ticks and your choice of theme. It also deletes
Python, the models and the saved book, so they will have to be downloaded again. It cannot be undone.</p>
<p><button type="button" class="button main">Yes, forget everything</button></p>
<p role="status" tabindex="-1"></p>`;
const DONE = "Forgotten. If the book is open in other tabs, close them: each remembers what was typed in it.";
const FAILED = "Some of it could not be deleted. Clear this site’s data in the browser’s settings.";

/** Our keys are "glassloom KIND", and then most have a page's path. Another book may lie in a folder of this one,
 * so the path must be of one of our own pages. @param {string} key @param {string[]} pages from the root */
function isOurs(key, pages) {
  const [name, , path = ROOT.pathname] = key.split(/[ #]/);
  if (name !== "glassloom" || !path.startsWith(ROOT.pathname)) return false;
  const page = path.slice(ROOT.pathname.length).replace(/index\.html$/, "");
  return (
    ["", ...pages].map(encodeURI).includes(page) ||
    /^(chapters|instruments|offline|privacy|teaching)\//.test(page)
  );
}

/** @param {string[]} pages @returns {Promise<boolean>} whether nothing is left */
async function forget(pages) {
  const savedBook = new SavedBook(ROOT);
  const ours = (/** @type {string} */ key) => isOurs(key, pages);
  stop(); // or a download that is under way would be stored afterwards
  dispatchEvent(new Event("glassloom:forget")); // the theme is reset, and a save stops
  forgetAll(ours);
  for (const key of localKeys().filter(ours)) keepLocally(key, null);
  await ifStorage(() => savedBook.empty());
  await ifStorage(async () => (await registration())?.unregister());
  dispatchEvent(new Event("glassloom:forgotten"));
  return !localKeys().some(ours) && !(await ifStorage(() => savedBook.held()))?.size;
}

/** @param {import("../page/tools.js").Place} place */
export function open({ button }) {
  const dialog = openDialog("Forget everything?", QUESTION);
  const [yes, status] = [one(dialog, ".main"), one(dialog, "[role=status]")];
  yes.onclick = async () => {
    yes.remove();
    status.focus();
    say(status, "Forgetting…");
    say(status, (await forget(JSON.parse(button?.dataset.pages ?? "[]"))) ? DONE : FAILED);
  };
}
