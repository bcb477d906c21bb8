// Plain objects of settings, taken apart and put together.

/** @template T @param {string[]} names @param {(name: string) => T} value @returns {Record<string, T>} */
export const each = (names, value) => Object.fromEntries(names.map((name) => [name, value(name)]));

/** @template T @param {Record<string, T>} from @param {string[]} names those that it lacks are left out */
export const pick = (from, names) =>
  each(
    names.filter((name) => Object.hasOwn(from, name)),
    (name) => from[name],
  );

/** @param {Settings} a @param {Settings} b @param {string[]} names */
export const agreeOn = (a, b, names) => names.every((name) => a[name] === b[name]);
