// Python can `import js`, so before a reader's code runs, its worker gives up all that reaches outside it.
// Only what is named here stays, so a power that browsers gain later is taken away too. The page's
// Content-Security-Policy, which the worker inherits, stops Python from making new JavaScript.

const LANGUAGE = `AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Boolean DataView
  Date Error EvalError FinalizationRegistry Float16Array Float32Array Float64Array Function Infinity Int8Array
  Int16Array Int32Array Iterator JSON Map Math NaN Number Object Promise Proxy RangeError ReferenceError Reflect
  RegExp Set String Symbol SyntaxError TypeError Uint8Array Uint8ClampedArray Uint16Array Uint32Array URIError
  WeakMap WeakRef WeakSet WebAssembly constructor globalThis isFinite isNaN parseFloat parseInt undefined`;
const FOR_PYODIDE = "TextDecoder TextEncoder clearTimeout console crypto performance setTimeout";
const KEPT = new Set(`${LANGUAGE} ${FOR_PYODIDE}`.split(/\s+/));

export function confine() {
  for (let scope = globalThis; scope !== Object.prototype; scope = Object.getPrototypeOf(scope)) {
    for (const name of Object.getOwnPropertyNames(scope)) {
      const gone = KEPT.has(name) || Reflect.deleteProperty(scope, name);
      if (!gone && typeof Reflect.get(scope, name) !== "number")
        throw new Error(`This browser cannot keep edited code away from ${name}.`);
    }
  }
}
