// Plays the sound that a figure's model hears.

import { fetchSmall } from "../downloads/downloads.js";
import { unpack } from "../downloads/files.js";
import { controlOf, RATE } from "./media.js";

/** @type {AudioContext | undefined} */
let speaker;
/** @type {AudioBufferSourceNode | undefined} */
let playing;

/** Play what the model hears. @param {HTMLElement} button */
export async function playSound(button) {
  const { value, dataset } = controlOf(button).select.selectedOptions[0];
  speaker ??= new AudioContext();
  let buffer;
  if (dataset.sound) {
    buffer = await speaker.decodeAudioData(await fetchSmall(JSON.parse(dataset.sound), unpack));
  } else {
    const samples = new Int16Array(Uint8Array.from(atob(value.split(":")[2]), (c) => c.charCodeAt(0)).buffer);
    buffer = new AudioBuffer({ length: samples.length, sampleRate: RATE });
    buffer.copyToChannel(
      Float32Array.from(samples, (sample) => sample / 32768),
      0,
    );
  }
  playing?.stop();
  playing = new AudioBufferSourceNode(speaker, { buffer });
  playing.connect(speaker.destination);
  playing.start();
}
