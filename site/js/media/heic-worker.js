// Answers a HEIC file with its size, and the next message with its pixels. Any failure is answered with null.

// @ts-expect-error: it comes with no types
import libheif from "libheif-js/libheif-wasm/libheif-bundle.mjs";

/** @type {any} */
let image;

/** @param {Blob} file */
async function open(file) {
  const { HeifDecoder } = await libheif();
  /** @type {any[]} */
  const images = new HeifDecoder().decode(new Uint8Array(await file.arrayBuffer()));
  image = images.find((one) => one.is_primary());
  postMessage({ width: image.get_width(), height: image.get_height() });
}

async function decode() {
  const blank = new ImageData(image.get_width(), image.get_height());
  const bitmap = await createImageBitmap(await new Promise((done) => image.display(blank, done)));
  postMessage(bitmap, { transfer: [bitmap] });
}

const fail = () => postMessage(null);
self.onmessage = ({ data }) => (data instanceof Blob ? open(data) : decode()).catch(fail);
self.onunhandledrejection = fail; // `display` decodes in a timer of its own
