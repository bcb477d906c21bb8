// What the reader has asked of one figure. Only this file changes it, and nothing that is drawn ever does:
// a value that does not fit half a sentence comes back with the rest. The tab keeps it.

import { agreeOn, each, pick } from "../lib/objects.js";
import { keep, recall } from "../lib/tab.js";

export class FigureRecord {
  /** @param {string} key @param {Spec} spec @param {import("./controls.js").Controls} controls */
  constructor(key, spec, controls) {
    this.key = `figure ${key}`;
    this.spec = spec;
    this.controls = controls;
    const kept = recall(this.key);
    /** Every parameter, and the views that were chosen. @type {Settings} */
    this.asked = { ...spec.start, ...kept?.changes };
    /** The reader's own words or file, with their settings, since something took their place.
     * @type {Settings | null} */
    this.aside = kept?.aside ? { ...spec.start, ...kept.aside } : null;
    /** The slow extras that are wanted on this text even if they have to be computed. @type {string[]} */
    this.requested = kept?.requested ?? [];
    /** Whether the reader put the texts there, where a link could have. @type {boolean} */
    this.typed = kept?.typed ?? false;
    /** @type {boolean} */
    this.uncovered = kept?.uncovered ?? false;
  }

  /** Only what differs from the start is kept, so that the rest follows the book when that changes. */
  get changes() {
    const names = Object.keys(this.asked).filter(
      (name) => this.asked[name] !== (this.spec.start[name] ?? ""),
    );
    return pick(this.asked, names);
  }

  save() {
    const { changes, aside, requested, typed, uncovered } = this;
    keep(this.key, { changes, aside, requested, typed, uncovered });
  }

  /** The inputs that hold words or a file which did not come from the book. @param {Settings} settings */
  ownIn(settings) {
    const { controls, spec } = this;
    return controls.texts.filter((name) =>
      controls.media.includes(name)
        ? controls.isFile(settings, name)
        : settings[name] && !spec.texts.includes(settings[name]),
    );
  }

  get own() {
    return this.ownIn(this.asked);
  }

  /** Whether the book offers this value, and so the reader need not have chosen it. @param {string} name */
  isGiven(name) {
    return [this.spec.start, ...this.spec.presets].some((given) => given[name] === this.asked[name]);
  }

  get noViews() {
    return each(Object.keys(this.spec.rules.views), () => "");
  }

  /** @param {Settings} changes */
  change(changes) {
    const { controls } = this;
    const fresh = controls.subject.some((name) => name in changes);
    const extras = controls.onRequest.filter((name) => changes[name] === "true");
    this.requested = [...new Set([...(fresh ? [] : this.requested), ...extras])];
    // Typing changes a text in plain sight, but a file is gone with one choice from its list.
    this.set({ ...this.asked, ...(fresh && this.noViews), ...changes }, controls.media, true);
  }

  /** @param {Settings} settings a whole state @param {string[]} named those that were asked for by name */
  replace(settings, named = []) {
    this.requested = this.controls.onRequest.filter((name) => named.includes(name));
    const next = { ...this.spec.defaults, ...this.noViews, ...settings };
    this.set(next, this.controls.texts, false);
  }

  /** @param {Settings} next @param {string[]} guarded the inputs whose own contents must not be lost
   * @param {boolean} typed whether any new text is the reader's doing */
  set(next, guarded, typed) {
    const { asked, controls } = this;
    const loses = this.own.some((name) => guarded.includes(name) && next[name] !== asked[name]);
    if (loses && (this.typed || !this.aside)) this.aside = asked;
    const regains = this.aside && agreeOn(this.aside, next, controls.texts);
    if (regains) this.aside = null;
    if (!agreeOn(asked, next, controls.texts)) this.typed = typed || Boolean(regains);
    this.asked = next;
    this.save();
  }

  /** A preset that names settings but no text keeps the reader's own, on the model that they chose for it.
   * @param {number} index @returns {Settings} */
  preset(index) {
    const [settings, named] = [this.spec.presets[index], this.spec.named[index]];
    const { texts, subject } = this.controls;
    if (!this.own.length || !named.length || named.some((name) => texts.includes(name))) return settings;
    return { ...settings, ...pick(this.asked, subject), ...pick(settings, named) };
  }

  /** @param {number} index */
  choose(index) {
    this.replace(this.preset(index), this.spec.named[index]);
  }

  /** The changes that move it to the small model. Where the reader has left a setting alone, it takes the one
   * that the book chose for that model, since a head's number means something else there. */
  get onSmallModel() {
    const { asked, controls, spec } = this;
    const fixed = [...controls.texts, ...controls.onRequest];
    const untouched = [...controls.inputs.keys()].filter((name) => asked[name] === spec.start[name]);
    const free = untouched.filter((name) => !fixed.includes(name));
    return { ...pick(spec.small ?? {}, free), model: SITE.small };
  }

  bringBack() {
    if (this.aside) this.replace(this.aside);
  }

  uncover() {
    this.uncovered = true;
    this.save();
  }
}
