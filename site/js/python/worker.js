// Runs Python. It handles one message at a time and fetches no data: the page hands it every file.

import { boot } from "./boot.js";
import { confine } from "./confine.js";

/** How many characters of `print` a run may show. */
const MOST_PRINTED = 4000;

const SET_UP = `
def set_up(models, rude, on_block, on_print, confined):
    if confined:
        from instruments.runtime.edit_bridge import EditBridge
        bridge = EditBridge(models, rude, on_block, on_print)
    else:
        from instruments.runtime.bridge import Bridge
        bridge = Bridge(models, rude, on_block)
    return lambda model, file, content: bridge.add_file(model, file, content.to_bytes()), bridge.answer

set_up
`;

/** @type {(model: string, file: string, content: ArrayBuffer) => void} */
let addFile;
/** @type {(question: string) => string} */
let answer;
let printed = "";

/** Taken now, since `confine` removes it. @type {(message: FromWorker) => void} */
const tell = postMessage.bind(self);

/** @param {string} text */
function onPrint(text) {
  if (!text || printed.length > MOST_PRINTED) return;
  printed += text;
  const rest = printed.length > MOST_PRINTED ? "\n… The rest is left out." : "";
  tell({ kind: "print", text: printed.slice(0, MOST_PRINTED) + rest });
}

/** @param {ToWorker & {kind: "start"}} message */
async function start(message) {
  const { files, models, confined } = message;
  const pyodide = await boot(message);
  /** @type {(layer: number, layers: number) => void} */
  const onBlock = (layer, layers) => tell({ kind: "block", layer, layers });
  const setUp = pyodide.runPython(SET_UP);
  const rude = new TextDecoder().decode(files.rude);
  [addFile, answer] = setUp(JSON.stringify(models), rude, onBlock, onPrint, confined).toJs();
  for (const name of Object.keys(files)) delete files[name];
  if (confined) confine();
}

/** @param {MessageEvent<ToWorker>} event */
self.onmessage = async ({ data }) => {
  try {
    if (data.kind === "ask") {
      printed = "";
      tell({ kind: "done", answer: JSON.parse(answer(JSON.stringify(data.question))) });
      return;
    }
    if (data.kind === "start") await start(data);
    else addFile(data.model, data.file, data.content);
    tell({ kind: "done" });
  } catch (error) {
    tell({ kind: "failed", error: String(error) });
  }
};
