// Starts Pyodide from files that the page has fetched. glassloom/assets/runtime.py is the other end.

import "./webkit.js"; // first, since Pyodide reads the user agent as it is imported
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
  // Pyodide takes its two large files only by address, and has no option for bytes. A blob's address would
  // need `connect-src blob:` in every host's policy. So `fetch` is replaced, until Pyodide has started.
  const { fetch } = self;
  const stdLibURL = `${assets}library.zip`;
  self.fetch = async (address) =>
    String(address) === stdLibURL
      ? new Response(files.library)
      : new Response(files.python, { headers: { "Content-Type": "application/wasm" } });
  const lockFileContents = JSON.stringify(lock);
  const pyodide = await loadPyodide({ indexURL: assets, stdLibURL, createPyodideModule, lockFileContents });
  self.fetch = fetch;
  pyodide.runPython(UNPACK)([files.numpy, files.instruments]);
  return pyodide;
}
