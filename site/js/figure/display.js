// What a figure shows: its drawing, and any message over it.

import { Idiomorph } from "idiomorph";
import { megabytes, ROOT } from "../downloads/downloads.js";
import { all, one, say } from "../lib/dom.js";
import { placeTabStops } from "./focus.js";

/** Past this much markup, replacing a drawing is much quicker than moving it into its new shape. */
const MOST_TO_MORPH = 120_000;
/** Between a message and the box below it, in pixels. */
const GAP = 12;

const ORIGINS = {
  recorded: "computed when this page was built",
  live: "computed on your device",
  edited: "computed on your device, by edited code",
};

export class Display {
  /** @param {HTMLElement} element @param {() => void} onUncover */
  constructor(element, onUncover) {
    this.element = element;
    this.onUncover = onUncover;
    this.drawing = one(element, ".drawing");
    this.source = one(element, ".source");
    this.credit = this.source.textContent ?? "";
    this.linkChapters();
  }

  uncover() {
    const cover = this.element.querySelector(".cover");
    cover?.remove();
    if (cover) this.onUncover();
  }

  linkChapters() {
    for (const link of all(this.drawing, "[data-chapter]")) {
      if (!SITE.chapters.includes(link.dataset.chapter ?? "")) continue;
      link.setAttribute("href", new URL(`chapters/${link.dataset.chapter}/`, ROOT).href);
    }
  }

  /** @param {Shown} shown @param {keyof typeof ORIGINS} source
   * @param {boolean} akin whether it is about the same input as the last drawing, and so worth gliding to */
  paint(shown, source, akin) {
    const readout = one(this.element, ".readout");
    const box = this.element.querySelector("textarea:focus");
    const top = box?.getBoundingClientRect().top ?? 0;
    // A shorter sentence keeps the room of a longer one, so the drawing stays under the reader's finger.
    readout.style.minHeight = `${readout.offsetHeight}px`;
    readout.innerHTML = shown.readout;
    if (!akin || shown.drawing.length > MOST_TO_MORPH) {
      const focused = this.drawing.contains(document.activeElement) && document.activeElement?.ariaLabel;
      this.drawing.innerHTML = shown.drawing;
      placeTabStops(this.drawing);
      const same = all(this.drawing, "[aria-label]").filter((part) => part.ariaLabel === focused);
      for (const part of same) part.focus({ preventScroll: true });
    } else {
      /** @param {string} name */
      const beforeAttributeUpdated = (name) => name !== "tabindex";
      Idiomorph.morph(this.drawing, shown.drawing, {
        morphStyle: "innerHTML",
        callbacks: { beforeAttributeUpdated },
      });
    }
    // A drawing that grows must not push away the box that the reader is typing in.
    if (box && top > 0 && top < innerHeight)
      scrollBy({ top: box.getBoundingClientRect().top - top, behavior: "instant" });
    this.linkChapters();
    this.credit = [SITE.models[shown.state.model]?.title, ORIGINS[source]].filter(Boolean).join(" · ");
    this.element.dataset.source = source === "recorded" ? source : "live";
    this.element.toggleAttribute("data-edited", source === "edited");
  }

  /** @param {"ready" | "busy" | "offer" | "problem"} status all but the first dim the old drawing */
  set(status) {
    this.uncover();
    this.element.dataset.status = status;
    this.element.ariaBusy = String(status === "busy");
    this.source.textContent = ["ready", "busy"].includes(status)
      ? this.credit
      : "Showing the last figure that ran";
    for (const message of all(this.element, ".messages > *")) {
      const stays = status === "busy" && message.matches(".offer, .progress"); // or they would blink at every key
      if (!stays) message.hidden = !message.matches(`.${status}`);
    }
    one(this.element, "[role=alert]").textContent = "";
    if (status === "ready") placeTabStops(this.drawing);
  }

  /** @param {string[]} notes */
  note(notes) {
    one(this.element, ".notes").textContent = notes.join(" ");
  }

  /** @param {string} words @param {boolean} retry @param {number} [smallBytes] see `offerSmall` */
  problem(words, retry, smallBytes) {
    this.set("problem");
    one(this.element, "[role=alert]").textContent = words;
    one(this.element, "[data-do=retry]").hidden = !retry;
    this.offerSmall(".problem", smallBytes);
    this.keepBoxClear();
  }

  /** The offer or problem that is on show. @returns {HTMLElement | null} */
  get message() {
    return this.element.querySelector(".messages > :is(.offer, .problem):not([hidden])");
  }

  /** @param {string} message its selector
   * @param {number} [bytes] what the small model would cost, if it can stand in */
  offerSmall(message, bytes) {
    const button = one(this.element, `${message} [data-do=small]`);
    button.hidden = bytes === undefined;
    button.textContent = `Use ${SITE.models[SITE.small].title} now${bytes ? ` (${megabytes(bytes)})` : ""}`;
  }

  /** A message hangs from the sentence, which sticks to the top of the window. If it hides the box that the
   * reader is typing in, scroll the box out from under it. */
  keepBoxClear() {
    const box = this.element.querySelector(":is(textarea, [type=text], [type=number]):focus");
    if (!box) return;
    const [verdict, messages] = [".verdict", ".messages"].map((part) => one(this.element, part));
    const [under, over] = [box, messages].map((part) => part.getBoundingClientRect());
    if (under.top >= over.bottom || under.bottom <= over.top) return;
    scrollBy({ top: under.top - verdict.offsetHeight - over.height - GAP, behavior: "instant" });
  }

  /** @param {Progress} progress */
  progress({ words, share }) {
    one(this.element, ".offer").hidden = true;
    one(this.element, ".progress").hidden = false;
    say(one(this.element, ".progress p"), words);
    const bar = one(this.element, "progress");
    if (share === undefined) bar.removeAttribute("value");
    else bar.setAttribute("value", String(share));
  }

  /** Ask before a download. @param {string} model @param {number} bytes
   * @param {number} [smallBytes] see `offerSmall` */
  offer(model, bytes, smallBytes) {
    this.set("offer");
    const [title, small] = [SITE.models[model]?.title ?? "Python", SITE.models[SITE.small].title];
    const instead = ` Or switch to ${small}, a different and much smaller model. Its answers will differ.`;
    one(this.element, ".offer p").textContent =
      `To work this out, your device needs its own copy of ${title}.${smallBytes === undefined ? "" : instead}`;
    one(this.element, "[data-do=accept]").textContent = `Download ${title} (up to ${megabytes(bytes)})`;
    this.offerSmall(".offer", smallBytes);
    this.keepBoxClear();
  }
}
