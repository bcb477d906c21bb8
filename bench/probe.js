// Runs in a page before its own scripts, and times it from outside. bench/tab.py is the other end.

(() => {
  const PATIENCE = 300_000;
  /** How long the workers have spent on questions, in all. */
  let computing = 0;
  let strain = { task: 0, shift: 0 };

  window.Worker = class extends Worker {
    /** When the question in hand was sent. @type {number | undefined} */
    #asked;

    /** @param {string | URL} address @param {WorkerOptions} [options] */
    constructor(address, options) {
      super(address, options);
      this.addEventListener("message", ({ data }) => {
        if (data.kind !== "done" || this.#asked === undefined) return;
        computing += performance.now() - this.#asked;
        this.#asked = undefined;
      });
    }

    /** @param {any} message @param {any} [handOver] */
    postMessage(message, handOver) {
      if (message.kind === "ask") this.#asked = performance.now();
      super.postMessage(message, handOver);
    }
  };

  /** @param {string} type @param {(entry: any) => void} use */
  function observe(type, use) {
    const observer = new PerformanceObserver((list) => list.getEntries().forEach(use));
    observer.observe({ type });
    return observer;
  }

  observe("longtask", ({ duration }) => (strain.task = Math.max(strain.task, duration)));
  observe("layout-shift", ({ value, hadRecentInput }) => (strain.shift += hadRecentInput ? 0 : value));

  /** Resolves once no figure is busy. @returns {Promise<void>} */
  const idle = () =>
    new Promise((resolve) => {
      const check = () => {
        if (document.querySelector("figure[aria-busy=true]")) return;
        observer.disconnect();
        resolve();
      };
      const observer = new MutationObserver(check);
      observer.observe(document, { subtree: true, attributeFilter: ["aria-busy"] });
      check();
    });

  /** When the next frame reaches the screen. Element Timing tells that of a new piece of text, so one is
   * added to the frame. @returns {Promise<number>} */
  const onScreen = () =>
    new Promise((resolve) => {
      const mark = Object.assign(document.createElement("div"), { textContent: "." });
      mark.setAttribute("elementtiming", "mark");
      mark.style.cssText = "position: fixed; top: 0; left: 0; font: 12px serif; pointer-events: none";
      const observer = observe("element", ({ element, renderTime }) => {
        if (element !== mark) return;
        observer.disconnect();
        mark.remove();
        resolve(renderTime);
      });
      document.body.append(mark);
    });

  /** When the main thread has finished the next frame. @returns {Promise<number>} */
  const frameEnd = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now());
      requestAnimationFrame(() => port2.postMessage(null));
    });

  /** The next event of a type, once the page has handled it. @param {string} type @returns {Promise<Event>} */
  const next = (type) => new Promise((resolve) => addEventListener(type, resolve, { once: true }));

  /** @param {string} type */
  async function time(type) {
    const before = computing;
    const { timeStamp } = await next(type);
    const handled = performance.now();
    await idle();
    const [shown, ended] = await Promise.all([onScreen(), frameEnd()]);
    return { paint: shown - timeStamp, frame: ended - handled, engine: computing - before };
  }

  /** @template T @param {Promise<T>} work */
  const inTime = (work) =>
    Promise.race([
      work,
      new Promise((_, reject) => setTimeout(reject, PATIENCE, "The page never answered.")),
    ]);

  /** @type {Promise<unknown>} */
  let timing;

  const probe = {
    /** @param {string} type */
    expect(type) {
      timing = inTime(time(type));
    },
    timing: () => timing,
    settle: () => inTime(frameEnd().then(idle).then(frameEnd)),

    /** The longest task and the sum of the layout shifts, since the last call. */
    strain() {
      const found = strain;
      strain = { task: 0, shift: 0 };
      return found;
    },

    /** Go to a page of the book as a link does, which keeps the worker. @param {string} href */
    follow(href) {
      const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
      link.click();
      link.remove();
    },
  };
  Object.assign(window, { probe });
})();
