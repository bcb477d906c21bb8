/** @param {import("../tools.js").Place} _place */
export function open(_place) {}
