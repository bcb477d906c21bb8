// wasm-gc crashes the tab in iOS 18, so Pyodide does without it where the user agent names an iPhone or iPad.
// But an iPad calls itself a Mac, and a worker has no `maxTouchPoints` to tell them apart. Pyodide has no
// option for this, so every WebKit calls itself an iPad in here. See docs/browsers.md.

const { userAgent } = navigator;
if (userAgent.includes("AppleWebKit/") && !userAgent.includes("Chrome/"))
  Object.defineProperty(navigator, "userAgent", { value: `${userAgent} iPad` });
