// Runs Python. It handles one message at a time and fetches no data: the page hands it every file.

import { boot } from "./boot.js";

const SET_UP = `
from instruments.kit.bridge import Bridge

def set_up(models, rude, on_block):
    bridge = Bridge(models, rude, on_block)
    return lambda model, file, content: bridge.add_file(model, file, content.to_bytes()), bridge.answer

set_up
`;

/** @type {(model: string, file: string, content: ArrayBuffer) => void} */
let addFile;
/** @type {(question: string) => string} */
let answer;

/** @param {FromWorker} message */
const tell = (message) => postMessage(message);

/** @param {ToWorker & {kind: "start"}} message */
async function start(message) {
  const { files, models } = message;
  const pyodide = await boot(message);
  /** @type {(layer: number, layers: number) => void} */
  const onBlock = (layer, layers) => tell({ kind: "block", layer, layers });
  const setUp = pyodide.runPython(SET_UP);
  [addFile, answer] = setUp(JSON.stringify(models), new TextDecoder().decode(files.rude), onBlock).toJs();
  for (const name of Object.keys(files)) delete files[name];
}

/** @param {MessageEvent<ToWorker>} event */
self.onmessage = async ({ data }) => {
  try {
    if (data.kind === "ask") {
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
