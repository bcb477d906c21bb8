// A "light" link, with ?light in it, makes this tab ask before any download of Python or a model.

import { hasFlag } from "./dom.js";
import { ifStorage } from "./storage.js";

const KEY = "glassloom light";
const asked = hasFlag("light");
if (asked) ifStorage(() => sessionStorage.setItem(KEY, "true"));

export const isLight = () => asked || Boolean(ifStorage(() => sessionStorage.getItem(KEY)));
