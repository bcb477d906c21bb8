// What this tab remembers until it is closed. Where storage is full or denied, that lasts until a reload.

import { ifStorage } from "./storage.js";

/** What storage would not take. @type {Map<string, unknown>} */
const unstored = new Map();

/** @param {string} key such as "figure /book/chapters/order/#dog" @returns {any} */
export const recall = (key) =>
  unstored.get(key) ?? ifStorage(() => JSON.parse(sessionStorage.getItem(`glassloom ${key}`) ?? "null"));

/** @param {string} key @param {unknown} value */
export function keep(key, value) {
  unstored.set(key, value);
  ifStorage(() => {
    sessionStorage.removeItem(`glassloom ${key}`); // or a value that does not fit would leave an older one
    sessionStorage.setItem(`glassloom ${key}`, JSON.stringify(value));
    unstored.delete(key);
  });
}

/** @param {(key: string) => boolean} chosen is given each key as storage has it */
export function forgetAll(chosen) {
  unstored.clear();
  ifStorage(() => {
    for (const key of Object.keys(sessionStorage).filter(chosen)) sessionStorage.removeItem(key);
  });
}
