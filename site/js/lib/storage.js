/** Storage may be full or denied. The book then works without it: the work gives, or promises, `undefined`.
 * @template T @param {() => T} work @returns {T | undefined} */
export function ifStorage(work) {
  try {
    const result = work();
    return result instanceof Promise ? /** @type {T} */ (result.catch(() => undefined)) : result;
  } catch {
    return undefined;
  }
}

/** Keep a value in `localStorage`, or with `null` forget it.
 * @param {string} key @param {string | null} value @returns {boolean} whether that will survive a reload */
export function keepLocally(key, value) {
  const keep = () => {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, value);
    return true;
  };
  return ifStorage(keep) ?? false;
}

/** The JSON that `localStorage` holds under a key, if it can be read. @param {string} key */
export const readLocally = (key) => ifStorage(() => JSON.parse(localStorage.getItem(key) ?? "null"));

export const localKeys = () => ifStorage(() => Object.keys(localStorage)) ?? [];
