// The states that the build drew for one figure. glassloom/figures/recordings.py is the other end.

import { fetchData } from "../downloads/downloads.js";

/** @type {Map<string, Promise<any>>} */
const fetched = new Map();

/** @param {Download} download */
function once(download) {
  let data = fetched.get(download[0]);
  if (!data) {
    data = fetchData(download);
    fetched.set(download[0], data);
    data.catch(() => fetched.delete(download[0]));
    if (fetched.size > 64) fetched.delete(fetched.keys().next().value ?? "");
  }
  return data;
}

/** @param {Download} index @param {(string | null)[]} values every parameter's, in order; null matches any
 * @returns {Promise<Shown | undefined>} */
export async function recorded(index, values) {
  /** @type {[Download, string[][]][]} */
  const bundles = await once(index);
  for (const [bundle, states] of bundles) {
    const place = states.findIndex((state) =>
      state.every((value, i) => values[i] === null || value === values[i]),
    );
    if (place < 0) continue;
    const { pieces, figures } = await once(bundle);
    const drawing = figures[place].drawing.map((/** @type {number} */ piece) => pieces[piece]).join("");
    return { ...figures[place], drawing };
  }
}
