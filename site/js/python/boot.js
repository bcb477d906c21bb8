// Starts Pyodide from files that the page has fetched. glassloom/assets/runtime.py is the other end.

import { loadPyodide } from "pyodide";
// @ts-expect-error: it comes with no types
import createPyodideModule from "pyodide/pyodide.asm.mjs";

const UNPACK = `
import io, site, zipfile

def unpack(archives):
    for archive in archives:
        zipfile.ZipFile(io.BytesIO(archive.to_bytes())).extractall(site.getsitepackages()[0])

unpack
`;

/** A Pyodide that can import `numpy` and `instruments`. @param {ToWorker & {kind: "start"}} message */
export async function boot({ assets, lock, files }) {
  // Pyodide can only fetch its two large files, so its requests are answered from memory.
  self.fetch = async (address) =>
    String(address).endsWith(".wasm")
      ? new Response(files.python, { headers: { "Content-Type": "application/wasm" } })
      : new Response(files.library);
  const pyodide = await loadPyodide({
    indexURL: assets,
    createPyodideModule,
    lockFileContents: JSON.stringify(lock),
  });
  pyodide.runPython(UNPACK)([files.numpy, files.instruments]);
  return pyodide;
}
