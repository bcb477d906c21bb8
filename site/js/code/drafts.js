// The drafts of one figure's code. This tab's record says which of them is in the editor.
// Each change is stored on the device under a new key, and then the tab removes the key that it wrote before.
// So no tab writes over another's draft, even if it is a duplicate and began with the same record.

import { isEmpty, keepCode, recallCode } from "../figure/code-record.js";
import { keepLocally, localKeys, readLocally } from "../lib/storage.js";
import { migrated } from "./migration.js";

/** @typedef {import("../figure/code-record.js").Draft} Draft */
/** A draft that is not in the editor. `own` ones were written by this tab. One from 0.2.0 has the bare
 * prefix for its key, and a `time` of 0.
 * @typedef {{key: string, draft: Draft, own: boolean, time: number}} Spare */

/** @param {string} key @returns {Draft} */
function read(key) {
  const files = Object.entries(readLocally(key) ?? {});
  return Object.fromEntries(files.filter(([, file]) => typeof file?.text === "string"));
}

export class Drafts {
  /** @param {import("../figure/figure.js").Figure} figure @param {Sources["files"]} originals */
  constructor(figure, originals) {
    this.figure = figure;
    this.originals = originals;
    this.prefix = `glassloom draft ${figure.key}`;
  }

  get current() {
    return recallCode(this.figure).draft;
  }

  /** @param {string} file */
  text(file) {
    return (this.current[file] ?? this.originals[file])?.text ?? "";
  }

  /** @param {string} file @param {string} text @returns {boolean} whether the device has stored it */
  change(file, text) {
    const { [file]: before, ...others } = this.current;
    const { version } = before ?? this.originals[file] ?? { version: "" };
    const draft = text === this.originals[file]?.text ? others : { ...others, [file]: { text, version } };
    const key = isEmpty(draft) ? "" : `${this.prefix} ${Date.now()} ${Math.random().toString(36).slice(2)}`;
    const stored = !key || keepLocally(key, JSON.stringify(draft));
    const last = recallCode(this.figure).key;
    if (stored && last) keepLocally(last, null);
    keepCode(this.figure, { draft, key, ran: false });
    return stored;
  }

  /** Set the current draft aside, for a spare one or else for the book's code. Another tab's draft stays as it
   * is, and changes go to a copy. @param {Spare} [spare] */
  switchTo(spare) {
    const { draft, key, setAside } = recallCode(this.figure);
    const { [spare?.key ?? ""]: _, ...others } = setAside;
    keepCode(this.figure, {
      draft: spare?.draft ?? {},
      key: spare?.own ? spare.key : "",
      setAside: key ? { ...others, [key]: draft } : others,
      ran: false,
    });
  }

  /** @param {Spare} spare */
  remove({ key }) {
    const { [key]: _, ...setAside } = recallCode(this.figure).setAside;
    keepCode(this.figure, { setAside });
    keepLocally(key, null);
  }

  /** The newest comes first. @returns {Spare[]} */
  spares() {
    const { draft: current, setAside } = recallCode(this.figure);
    const stored = localKeys().filter((key) => `${key} `.startsWith(`${this.prefix} `));
    return [...new Set([...Object.keys(setAside), ...stored])]
      .map((key) => ({
        key,
        draft: setAside[key] ?? (key === this.prefix ? migrated(read(key)) : read(key)),
        own: key in setAside,
        time: Number.parseInt(key.slice(this.prefix.length), 10) || 0,
      }))
      .filter(({ draft }) => !isEmpty(draft) && JSON.stringify(draft) !== JSON.stringify(current))
      .sort((a, b) => b.time - a.time);
  }
}
