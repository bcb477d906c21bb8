// The "Save for offline" page. A save goes on while the reader is in another chapter.

import { all, hit, one, say } from "../dom.js";
import { megabytes, ROOT, soFar } from "../downloads.js";
import { Problem } from "../problem.js";
import { ifStorage } from "../storage.js";
import { published } from "./edition.js";
import { offerReload } from "./notice.js";
import { learnRedirect, register, registration } from "./registration.js";
import { Shelf, SILENCE } from "./shelf.js";

/** @typedef {import("./shelf.js").Item} Item */

const STILL = "You can still read the book and run its figures while you are connected.";
const KEPT = "What arrived is kept, so Retry fetches only the rest.";
const WHY = {
  http: `This site's address starts with http, and browsers save a site only over https or from localhost. ${STILL} Python and the models stay on this device once a figure has used them.`,
  unable: `This browser cannot save a site, perhaps because the window is private. ${STILL}`,
  denied: `This browser does not let the book store anything. Allow site data for this address, or leave private browsing. ${STILL}`,
  quiet: `The network has gone quiet. ${KEPT}`,
  full: `This device has no room for the rest. Choose fewer models or free some space, then retry. ${STILL}`,
};

const shelf = new Shelf(ROOT);
/** The newest edition known. @type {import("./edition.js").Edition | undefined} */
let edition;
/** The save under way. @type {{stopper: AbortController, done: number, size: number} | undefined} */
let job;
/** Why this browser cannot save at all, and why the last try failed. */
let [barred, failure] = ["", ""];
/** @type {string[]} */
let chosen = [];

/** @param {Item[]} items */
const sizeOf = (items) => items.reduce((sum, { size }) => sum + size, 0);

/** @param {unknown} error */
function inWords(error) {
  if (error instanceof Problem) return `${error.message} ${KEPT}`;
  const { name } = /** @type {Error} */ (error);
  if (name === "TimeoutError") return WHY.quiet;
  return name === "QuotaExceededError" ? WHY.full : WHY.denied;
}

/** What is on the device, and what the reader's choice still needs. */
async function survey() {
  /** @type {Set<IDBValidKey>} */
  const held = (await ifStorage(() => shelf.held())) ?? new Set();
  const saved = await ifStorage(shelf.saved);
  const missing = (/** @type {Item[]} */ items) => sizeOf(items.filter(({ key }) => !held.has(key)));
  const serving = Boolean((await ifStorage(registration))?.active);
  const works = saved && serving && !missing(shelf.items(saved.edition, [])) ? saved : undefined;
  const wanted = edition ? shelf.items(edition, [...new Set([...(saved?.models ?? []), ...chosen])]) : [];
  const begun = Boolean(await ifStorage(shelf.wishes));
  return { held, missing, works, begun, size: sizeOf(wanted), left: missing(wanted) };
}

/** @typedef {Awaited<ReturnType<typeof survey>>} Survey */

/** @param {HTMLElement} row @param {Survey} survey */
function drawRow(row, { missing, works }) {
  const { model } = row.dataset;
  if (!edition) return;
  const items = model ? (edition.models[model] ?? []).map(shelf.large) : shelf.items(edition, []);
  const [size, left] = [sizeOf(items), missing(items)];
  const whole = !left && (model || works);
  const part = left < size ? `${megabytes(size - left)} on this device` : "";
  one(row, ".size").textContent = megabytes(size);
  one(row, ".held").textContent = whole ? (works ? "Saved" : "On this device") : part;
  row.classList.toggle("whole", Boolean(whole));
  if (!model) return;
  const kept = Boolean(works?.models.includes(model));
  const checked = kept || chosen.includes(model);
  Object.assign(one(row, "input"), { checked, disabled: kept || Boolean(job || barred) });
  one(row, "button").hidden = left === size || Boolean(job);
}

/** The sentence, and the label of the button if there is more to save. @param {Survey} survey */
function summary({ works, begun, left, missing }) {
  const size = left ? ` (${megabytes(left)})` : "";
  const label = `${failure ? "Retry" : begun && !works ? "Resume" : "Save for offline"}${size}`;
  if (!works)
    return [job ? "Saving…" : begun ? "The book is only partly saved." : "The book is not saved yet.", label];
  const { models } = works.edition;
  const names = Object.keys(SITE.models).filter(
    (name) => models[name] && !missing(models[name].map(shelf.large)),
  );
  const list = new Intl.ListFormat("en-GB").format(names.map((name) => SITE.models[name].title));
  const words = `The book is saved${list && `, with ${list}`}. It works with the network off.`;
  if (edition?.id !== works.edition.id)
    return [`${words} A new edition is out.`, failure ? label : `Update${size}`];
  const partly = chosen.some((name) => {
    const items = (models[name] ?? []).map(shelf.large);
    return missing(items) > 0 && missing(items) < sizeOf(items);
  });
  const more = left > 0 || chosen.some((name) => !works.models.includes(name));
  return [words, more ? (partly && !failure ? `Resume${size}` : label) : ""];
}

let drawings = 0;

async function draw() {
  const turn = ++drawings;
  const found = await survey();
  const lasting = found.works && (await ifStorage(() => navigator.storage.persisted()));
  const panel = /** @type {HTMLElement | null} */ (document.querySelector(".shelf"));
  if (!panel || turn !== drawings) return;
  const focused = /** @type {HTMLElement | null} */ (panel.querySelector(":focus"));
  for (const row of all(panel, "li")) drawRow(row, found);
  const [words, label] = summary(found);
  const status = one(panel, "[role=status]");
  say(status, words);
  say(one(panel, "[role=alert]"), barred || failure);
  Object.assign(one(panel, "[data-do=save]"), {
    textContent: job ? "Stop" : label,
    hidden: !job && !label,
    disabled: Boolean(barred),
  });
  one(panel, "[data-do=empty]").hidden = !found.held.size || Boolean(job);
  one(panel, ".fleeting").hidden = !found.works || Boolean(lasting);
  one(panel, ".meter").hidden = !job;
  if (focused?.hidden) status.focus();
}

function drawProgress() {
  const meter = document.querySelector(".shelf .meter");
  if (!meter || !job?.size) return;
  one(meter, "progress").setAttribute("value", String(job.done / job.size));
  one(meter, "span").textContent = soFar(job.done, job.size);
}

async function save() {
  const mine = { stopper: new AbortController(), done: 0, size: 0 };
  const { signal } = mine.stopper;
  [job, failure] = [mine, ""];
  const ticker = setInterval(draw, 1000);
  draw();
  try {
    ifStorage(() => navigator.storage.persist()); // not awaited: Firefox asks the reader, who may not answer
    const promptly = AbortSignal.any([signal, AbortSignal.timeout(SILENCE)]);
    edition = await published(ROOT, edition, promptly);
    await register(promptly);
    if (document.querySelector('script[src^="/.live/"]')) await shelf.markAuthors();
    const { size, left, works } = await survey();
    Object.assign(mine, { size, done: size - left });
    const bytesOf = (/** @type {string} */ name) => sizeOf((edition?.models[name] ?? []).map(shelf.large));
    const smallFirst = chosen.toSorted((a, b) => bytesOf(a) - bytesOf(b));
    drawProgress();
    await shelf.save(edition, smallFirst, signal, (bytes) => {
      mine.done = Math.min(size, mine.done + bytes);
      drawProgress();
    });
    learnRedirect();
    if (works && works.edition.id !== edition.id) offerReload();
  } catch (error) {
    if (!signal.aborted) failure = inWords(error);
  }
  clearInterval(ticker);
  job = undefined;
}

/** @param {string | undefined} model or everything */
async function free(model) {
  failure = "";
  if (model) {
    chosen = chosen.filter((name) => name !== model);
    if (edition) await shelf.remove(edition, model);
  } else {
    await shelf.empty();
    await (await registration())?.unregister();
  }
}

/** @param {Event} event */
async function act(event) {
  const action = hit(event, "button")?.dataset.do;
  if (!action) return;
  if (job) return job.stopper.abort();
  if (action === "save") await save();
  else await free(hit(event, "li")?.dataset.model).catch((error) => (failure = inWords(error)));
  draw();
}

export async function open() {
  const panel = one(document, ".shelf");
  const stores = await ifStorage(() => shelf.held());
  if (!isSecureContext) barred = WHY.http;
  else if (!stores) barred = WHY.denied;
  else if (!("serviceWorker" in navigator)) barred = WHY.unable;
  if (!job) chosen = (await ifStorage(shelf.wishes)) ?? [SITE.small];
  edition ??= (await ifStorage(shelf.saved))?.edition;
  panel.addEventListener("click", act);
  panel.addEventListener("change", () => {
    chosen = all(panel, "li:has(:checked)").flatMap((row) => row.dataset.model ?? []);
    draw();
  });
  draw();
  drawProgress();
  // With no network, the saved edition is the newest known.
  edition = await published(ROOT, edition).catch(() => edition);
  draw();
}
