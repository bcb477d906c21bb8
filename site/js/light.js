// A "light" link, with ?light in it, makes this tab ask before any download of Python or a model.

import { ifStorage } from "./downloads.js";

const asked = new URLSearchParams(location.search).has("light");
if (asked) ifStorage(async () => sessionStorage.setItem("glassloom light", "true"));

/** @returns {Promise<boolean>} */
export const isLight = async () =>
  asked || Boolean(await ifStorage(async () => sessionStorage.getItem("glassloom light")));
