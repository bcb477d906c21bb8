// Plays the sound that a figure's model hears.

import { fetchSmall } from "../downloads/downloads.js";
import { unpack } from "../downloads/files.js";
import { whenIdle } from "../lib/dom.js";
import { recording } from "./answers.js";
import { controlOf, RATE } from "./media.js";

/** @type {AudioContext | undefined} */
let speaker;
/** @type {AudioBufferSourceNode | undefined} */
let playing;

/** Stop any sound, and tell Safari what comes next. An iPhone's mute switch silences all but "playback",
 * and that refuses the microphone. @param {"playback" | "auto"} type */
export function switchAudioTo(type) {
  playing?.stop();
  if ("audioSession" in navigator) Object.assign(/** @type {object} */ (navigator.audioSession), { type });
}

/** @param {string} pcm 16-bit samples in base 64 */
function asBuffer(pcm) {
  const samples = new Int16Array(Uint8Array.from(atob(pcm), (byte) => byte.charCodeAt(0)).buffer);
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: RATE });
  buffer.getChannelData(0).set(Float32Array.from(samples, (sample) => sample / 32768));
  return buffer;
}

/** What the figure says that its model heard, or else the sound as it was chosen.
 * @param {import("./figure.js").Figure} figure @param {HTMLElement} button @param {AudioContext} decoder */
async function heard(figure, button, decoder) {
  await whenIdle(figure.element);
  const { state, drawn } = figure;
  const shown = state === drawn ? (figure.shown ?? (await recording(figure, drawn))) : undefined;
  if (shown?.sound) return asBuffer(shown.sound);
  const { value, dataset } = controlOf(button).select.selectedOptions[0];
  if (!dataset.sound) return asBuffer(value.split(":")[2]);
  return decoder.decodeAudioData(await fetchSmall(JSON.parse(dataset.sound), unpack));
}

/** @param {import("./figure.js").Figure} figure @param {HTMLElement} button */
export async function playSound(figure, button) {
  switchAudioTo("playback");
  speaker ??= new AudioContext();
  speaker.resume(); // which iOS allows only during the press
  const buffer = await heard(figure, button, speaker);
  if (!button.isConnected) return;
  playing?.stop();
  playing = new AudioBufferSourceNode(speaker, { buffer });
  playing.connect(speaker.destination);
  playing.start();
}
