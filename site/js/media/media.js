// A reader's picture or sound, decoded into what instruments/kit/media.py reads.

import { Problem } from "../lib/problem.js";
import { readPicture } from "./picture.js";
import { readSound } from "./sound.js";

export { record } from "./recorder.js";

const MOST_BYTES = 25e6;
const ADVICE = {
  picture: {
    unread: "Try a JPEG, PNG, WebP or HEIC picture.",
    large: "Try a smaller copy, or a screenshot of it.",
  },
  sound: { unread: "Try an MP3 or WAV file, or press Record.", large: "Try a shorter one, or press Record." },
};

/** @param {ArrayBuffer} buffer */
const base64 = (buffer) =>
  btoa(Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join(""));

/** @param {File} file @param {"picture" | "sound"} media
 * @param {number} most the side of a picture in pixels, or the seconds of a sound */
export async function asSetting(file, media, most) {
  const advice = ADVICE[media];
  if (file.size > MOST_BYTES) {
    const size = `${Math.ceil(file.size / 1e6)} MB, and the limit is ${MOST_BYTES / 1e6} MB`;
    throw new Problem(`“${file.name}” has ${size}. ${advice.large}`);
  }
  try {
    if (media === "picture") return `own:${base64(await readPicture(file, most))}`;
    const { duration, samples } = await readSound(file, most);
    return `own:${duration.toFixed(2)}:${base64(samples.buffer)}`;
  } catch (error) {
    // Retry would run the figure again, and not read the file.
    if (error instanceof Problem) throw new Problem(error.message);
    throw new Problem(`“${file.name}” is not a ${media} that this browser can open. ${advice.unread}`);
  }
}
