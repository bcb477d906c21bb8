// One running Python: its worker, the files it has been given, and its queue of messages.

import { ASSETS, fetchKept, forgetOldFiles, soFar } from "../downloads/downloads.js";
import { Problem } from "../lib/problem.js";

/** Fetching and unpacking a file leaves several copies of it as garbage, which Chromium is slow to collect.
 * It does so when buffers have grown by 64 MB. One that is never written to counts, but takes no memory.
 * No public way asks for a collection. Detaching the spent buffers with `transfer` doubles the tab's peak.
 * If Chromium changes, this does no harm, and `build.py bench memory` shows it. */
function inviteCollection() {
  try {
    new ArrayBuffer(70e6);
  } catch {
    // A browser that cannot find the room has collected already.
  }
}

/** How long, in milliseconds, Python may take to start. Pyodide never answers if its WebAssembly fails. */
const TO_START = 60_000;
const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

/** @param {string} what @param {string} cure */
const forbidden = (what, cure) =>
  new Problem(
    `This site’s host forbids ${what}, which the model needs. The presets still work. Tell whoever runs the site that its Content-Security-Policy must allow ${cure}.`,
    true,
  );

/** The worker inherits the page's policy, so this is known before anything is downloaded. */
function requireWebAssembly() {
  try {
    new WebAssembly.Module(EMPTY_MODULE);
  } catch {
    throw forbidden("WebAssembly", "'wasm-unsafe-eval'");
  }
}

/** The last fetch of each file. @type {Map<string, Promise<unknown>>} */
const lastFetch = new Map();

/** A Python that failed lets its other files arrive. Its successor waits for each, and then finds it stored.
 * @type {typeof fetchKept} */
function fetchInTurn(download, signal, onBytes) {
  const work = Promise.resolve(lastFetch.get(download[0])).then(() => fetchKept(download, signal, onBytes));
  const nothing = () => {}; // so that the content is not held here
  lastFetch.set(download[0], work.then(nothing, nothing));
  return work;
}

/** The downloads of the runtime or of one model. Two run at once, to spare a phone's memory. */
class Shipment {
  stopper = new AbortController();
  /** @type {Map<string, {size: number, done: number}>} */
  files = new Map();
  /** @type {Promise<unknown>[]} */
  lanes = [Promise.resolve(), Promise.resolve()];

  /** @template T @param {Download} download @param {(content: ArrayBuffer) => T} use */
  fetch(download, use) {
    const count = { size: download[1], done: 0 };
    const onBytes = (/** @type {number} */ bytes) => (count.done = Math.min(count.size, count.done + bytes));
    this.files.set(download[0], count);
    const work = Promise.resolve(this.lanes.shift())
      .then(() => fetchInTurn(download, this.stopper.signal, onBytes))
      .finally(inviteCollection)
      .then(use);
    this.lanes.push(work.catch(() => {}));
    return work;
  }

  /** @param {string} title @returns {Progress} */
  progress(title) {
    const counts = [...this.files.values()];
    const [size, done] = [counts.reduce((n, c) => n + c.size, 0), counts.reduce((n, c) => n + c.done, 0)];
    if (done >= size) return { words: `Starting ${title}…` };
    return { words: `Loading ${title}: ${soFar(done, size)}`, share: done / size };
  }
}

export class Python {
  closed = false;
  /** It is made once the runtime has arrived. @type {Worker | undefined} */
  worker;
  runtime = new Shipment();
  /** @type {Map<string, Shipment>} */
  shipments = new Map();
  /** @type {Map<string, Promise<unknown>>} */
  supplied = new Map();
  /** @type {Promise<unknown>} */
  queue = Promise.resolve();
  /** @type {(reason: unknown) => void} */
  interrupt = () => {};

  /** @param {boolean} confined whether it is to run a reader's code */
  constructor(confined) {
    requireWebAssembly();
    this.confined = confined;
    const files = Object.entries(SITE.runtime.files).map(([name, download]) =>
      this.runtime.fetch(download, (content) => [name, content]),
    );
    const arrived = Promise.all(files);
    this.downloaded = arrived.then(() => {});
    this.ready = arrived.then((entries) => this.start(Object.fromEntries(entries)));
    this.downloaded.catch(() => {}); // `ready` reports it
    // Not `close`: files that are on their way are let arrive, so a retry needs only the one that failed.
    this.ready.catch(() => {
      this.closed = true;
      this.worker?.terminate();
    });
  }

  /** @param {Record<string, ArrayBuffer>} files */
  async start({ worker: script, ...files }) {
    this.runtime.stopper.signal.throwIfAborted();
    // Only a worker made from a blob inherits the page's Content-Security-Policy.
    const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    this.worker = new Worker(address, { type: "module" });
    const fail = () => this.close(new Problem("Python could not be started on this device.", true));
    // A script that throws gives an ErrorEvent. A plain one means that the browser would not load the blob.
    this.worker.onerror = (event) =>
      event instanceof ErrorEvent ? fail() : this.close(forbidden("workers", "worker-src blob:"));
    const deadline = setTimeout(fail, TO_START);
    const models = Object.entries(SITE.models).map(([name, model]) => [name, Object.keys(model.files)]);
    const setUp = { assets: ASSETS.href, lock: SITE.runtime.lock, files, models: Object.fromEntries(models) };
    const starting = this.send({ kind: "start", confined: this.confined, ...setUp }, Object.values(files));
    await starting.finally(() => {
      clearTimeout(deadline);
      URL.revokeObjectURL(address);
    });
    forgetOldFiles();
  }

  /** @param {ToWorker} message @param {ArrayBuffer[]} handOver
   * @param {{signal?: AbortSignal, onBlock?: (layer: number, layers: number) => void,
   *   onPrint?: (text: string) => void}} options
   * @returns {Promise<Answer | undefined>} */
  send(message, handOver, { signal, onBlock, onPrint } = {}) {
    const turn = () =>
      new Promise((resolve, reject) => {
        signal?.throwIfAborted();
        this.runtime.stopper.signal.throwIfAborted();
        this.interrupt = reject;
        const worker = /** @type {Worker} */ (this.worker);
        worker.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => {
          if (data.kind === "block") onBlock?.(Number(data.layer), Number(data.layers));
          else if (data.kind === "print") onPrint?.(String(data.text));
          else if (data.kind === "done") resolve(data.answer);
          else this.close(failure(message, String(data.error)));
        };
        worker.postMessage(message, handOver);
      });
    const result = this.queue.then(turn);
    this.queue = result.catch(() => {});
    return result;
  }

  /** @param {string} model */
  shipment(model) {
    const shipment = this.shipments.get(model) ?? new Shipment();
    this.shipments.set(model, shipment);
    return shipment;
  }

  /** Fetch files of weights and give them to Python. @param {string} model @param {string[]} files */
  supply(model, files) {
    return Promise.all(files.map((file) => this.supplyOnce(model, file)));
  }

  /** @param {string} model @param {string} file */
  supplyOnce(model, file) {
    const download = SITE.models[model].files[file];
    let work = this.supplied.get(download[0]);
    if (!work) {
      work = this.shipment(model).fetch(download, async (content) => {
        await this.ready;
        await this.send({ kind: "weights", model, file, content }, [content]);
      });
      this.supplied.set(download[0], work);
      work.catch(() => this.supplied.delete(download[0]));
    }
    return work;
  }

  /** @param {string} model @param {Problem} reason */
  stopFetching(model, reason) {
    this.shipments.get(model)?.stopper.abort(reason);
    this.shipments.delete(model);
  }

  /** @param {Problem} reason */
  close(reason) {
    this.closed = true;
    this.worker?.terminate();
    for (const shipment of [this.runtime, ...this.shipments.values()]) shipment.stopper.abort(reason);
    this.interrupt(reason);
  }
}

/** @param {ToWorker} message @param {string} error */
function failure(message, error) {
  if (/memory/i.test(error))
    return new Problem("This device ran out of memory. Try a shorter text or a smaller model.", true);
  const doing = message.kind === "start" ? "Python could not be started" : "The instrument failed";
  return new Problem(`${doing}: ${error.trim().split("\n").at(-1)?.slice(0, 300)}`, true);
}
