// Runs graph.py's GPT-2 on onnxruntime-web's WebAssembly backend, on one thread. comparison.py calls it.

// @ts-expect-error: files.py puts it beside this file
import { env, InferenceSession, Tensor } from "./ort.wasm.bundle.min.mjs";

env.wasm.numThreads = 1;
const loading = InferenceSession.create("gpt2.onnx", { executionProviders: ["wasm"] });

const KEPT = Array.from({ length: 12 }, (_, layer) => [`keys.${layer}`, `values.${layer}`]).flat();
const NO_PAST = Object.fromEntries(KEPT.map((name) => [name, new Tensor("float32", [], [12, 0, 64])]));

/** One pass, timed around the engine's own call. Unless `keep` is set, only the logits are copied out.
 * @param {number[]} ids @param {{past?: Record<string, any>, every?: boolean, keep?: boolean}} options */
async function pass(ids, { past = NO_PAST, every = false, keep = false }) {
  const session = await loading;
  const before = past[KEPT[0]].dims[1];
  const [rows, all] = [[...ids.keys()], before + ids.length];
  const mask = rows.flatMap((row) =>
    Array.from({ length: all }, (_, key) => (key > before + row ? -1e9 : 0)),
  );
  const places = rows.map((row) => before + row);
  const inputs = {
    ids: new Tensor("int32", ids),
    places: new Tensor("int32", places),
    scored: new Tensor("int32", every ? rows : rows.slice(-1)),
    mask: new Tensor("float32", mask, [ids.length, all]),
    ...Object.fromEntries(KEPT.map((name) => [`past.${name}`, past[name]])),
  };
  const started = performance.now();
  const outputs = await session.run(inputs, keep ? ["logits", ...KEPT] : ["logits"]);
  return { time: performance.now() - started, outputs };
}

/** The time, the top token, and its logit's lead over the second. @param {{time: number, outputs: any}} done */
function summary({ time, outputs: { logits } }) {
  const scores = logits.data.slice(-logits.dims[1]);
  const [second, first] = scores.toSorted().slice(-2);
  return { time, top: scores.indexOf(first), lead: first - second };
}

const peer = {
  /** The whole pass, scoring the last position or every one. @param {number[]} ids @param {boolean} every */
  full: async (ids, every) => summary(await pass(ids, { every })),

  /** The last token alone, with the keys and values of those before it. @param {number[]} ids */
  async cached(ids) {
    const { outputs } = await pass(ids.slice(0, -1), { keep: true });
    return summary(await pass(ids.slice(-1), { past: outputs, keep: true }));
  },
};
Object.assign(window, { peer });
