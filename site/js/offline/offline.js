// The "Save for offline" page: shows what saver.js knows, and passes the reader's presses on to it.

import { megabytes, soFar } from "../downloads/downloads.js";
import { all, hit, one, say } from "../lib/dom.js";
import { ifStorage } from "../lib/storage.js";
import { sizeOf } from "./saved-book.js";
import { filesOf, Saver } from "./saver.js";

/** @typedef {Awaited<ReturnType<Saver["survey"]>>} Survey */

const saver = new Saver();

/** @param {HTMLElement} row @param {Survey} survey */
function drawRow(row, { barred, missing, works }) {
  const { edition, chosen, job } = saver;
  const { model } = row.dataset;
  if (!edition) return;
  const items = filesOf(edition, model);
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
  const { edition, chosen, job, failure } = saver;
  const size = left ? ` (${megabytes(left)})` : "";
  const label = `${failure ? "Retry" : begun && !works ? "Resume" : "Save for offline"}${size}`;
  if (!works)
    return [job ? "Saving…" : begun ? "The book is only partly saved." : "The book is not saved yet.", label];
  const names = Object.keys(SITE.models).filter(
    (name) => works.edition.models[name] && !missing(filesOf(works.edition, name)),
  );
  const list = new Intl.ListFormat("en-GB").format(names.map((name) => SITE.models[name].title));
  const words = `The book is saved${list && `, with ${list}`}. It works with the network off.`;
  if (edition?.id !== works.edition.id)
    return [`${words} A new edition is out.`, failure ? label : `Update${size}`];
  const partly = chosen.some((name) => {
    const items = filesOf(works.edition, name);
    return missing(items) > 0 && missing(items) < sizeOf(items);
  });
  const more = left > 0 || chosen.some((name) => !works.models.includes(name));
  return [words, more ? (partly && !failure ? `Resume${size}` : label) : ""];
}

let drawings = 0;

async function draw() {
  const turn = ++drawings;
  const found = await saver.survey();
  const lasting = found.works && (await ifStorage(() => navigator.storage.persisted()));
  const panel = /** @type {HTMLElement | null} */ (document.querySelector(".saving"));
  if (!panel || turn !== drawings) return;
  const { job, failure } = saver;
  const focused = /** @type {HTMLElement | null} */ (panel.querySelector(":focus"));
  for (const row of all(panel, "li")) drawRow(row, found);
  const [words, label] = summary(found);
  const status = one(panel, "[role=status]");
  say(status, words);
  say(one(panel, "[role=alert]"), found.barred || failure);
  Object.assign(one(panel, "[data-do=save]"), {
    textContent: job ? "Stop" : label,
    hidden: !job && !label,
    disabled: Boolean(found.barred),
  });
  one(panel, "[data-do=empty]").hidden = !found.held.size || Boolean(job);
  one(panel, ".fleeting").hidden = !found.works || Boolean(lasting);
  one(panel, ".meter").hidden = !job;
  if (focused?.hidden) status.focus();
}

function drawProgress() {
  const { job } = saver;
  const meter = document.querySelector(".saving .meter");
  if (!meter || !job?.size) return;
  one(meter, "progress").setAttribute("value", String(job.done / job.size));
  one(meter, "span").textContent = soFar(job.done, job.size);
}

/** @param {Event} event */
async function act(event) {
  const action = hit(event, "button")?.dataset.do;
  if (!action) return;
  if (saver.job) return saver.job.stopper.abort();
  const work = action === "save" ? saver.save(drawProgress) : saver.free(hit(event, "li")?.dataset.model);
  const ticker = setInterval(draw, 1000);
  if (saver.job) draw();
  await work;
  clearInterval(ticker);
  draw();
}

addEventListener("glassloom:forget", () => saver.job?.stopper.abort());
addEventListener("glassloom:forgotten", () => saver.recall().then(draw));

export async function open() {
  const panel = one(document, ".saving");
  await saver.recall();
  panel.addEventListener("click", act);
  panel.addEventListener("change", () => {
    saver.chosen = all(panel, ":checked").flatMap((box) => box.closest("li")?.dataset.model ?? []);
    draw();
  });
  draw();
  drawProgress();
  await saver.askServer();
  draw();
}
