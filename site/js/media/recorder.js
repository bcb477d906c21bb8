// The Record button. A file input's `capture` would do on Android, but on iOS it opens the camera.

import { controlOf } from "../figure/media.js";
import { switchAudioTo } from "../figure/speaker.js";
import { Problem } from "../lib/problem.js";

const INSTEAD = "You can record with another app, then press “Use your own sound”.";
/** @type {Record<string, string>} */
const REASONS = {
  NotAllowedError: "This page is not allowed to use the microphone.",
  NotFoundError: "This device has no microphone.",
};

/** The buttons that are recording or about to, each with what stops it. @type {Map<HTMLElement, AbortController>} */
const running = new Map();

async function microphone() {
  if (!isSecureContext) throw new Problem(`Recording needs an address that starts with https. ${INSTEAD}`);
  switchAudioTo("auto");
  try {
    return await navigator.mediaDevices.getUserMedia({ audio: true });
  } catch (error) {
    const { name } = /** @type {Error} */ (error);
    throw new Problem(`${REASONS[name] ?? "The microphone did not start."} ${INSTEAD}`);
  }
}

/** Until the signal, or the model's limit. Meanwhile the button counts down.
 * @param {MediaStream} stream @param {HTMLElement} button @param {AbortSignal} signal */
async function take(stream, button, signal) {
  const recorder = new MediaRecorder(stream);
  const label = button.textContent;
  let left = Number(controlOf(button).most);
  function tick() {
    // The button is hidden when the reader chooses another model.
    if (left > 0 && button.offsetParent) button.textContent = `Stop (${left--})`;
    else recorder.stop();
  }
  const clock = setInterval(tick, 1000);
  try {
    /** @type {BlobEvent} */
    const { data } = await new Promise((ondataavailable) => {
      Object.assign(recorder, { ondataavailable }).start();
      signal.onabort = () => recorder.stop();
      button.classList.add("recording");
      tick();
    });
    return new File([data], "Your recording", { type: data.type });
  } finally {
    clearInterval(clock);
    button.textContent = label;
    button.classList.remove("recording");
  }
}

/** The first press starts, and a second stops. @param {HTMLElement} button
 * @returns {Promise<File | undefined>} for the first press, unless the reader has gone elsewhere */
export async function record(button) {
  if (running.has(button)) return void running.get(button)?.abort();
  const stop = new AbortController();
  running.set(button, stop);
  addEventListener("glassloom:leave", () => stop.abort(), { signal: stop.signal });
  let stream;
  try {
    stream = await microphone();
    const file = stop.signal.aborted ? undefined : await take(stream, button, stop.signal);
    return button.offsetParent ? file : undefined;
  } finally {
    for (const track of stream?.getTracks() ?? []) track.stop();
    running.delete(button);
    stop.signal.onabort = null;
    stop.abort();
  }
}
