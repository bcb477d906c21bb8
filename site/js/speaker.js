// Plays the sound that a figure's model hears.

import { ASSETS } from "./downloads.js";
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
    const response = await fetch(new URL(dataset.sound, ASSETS));
    buffer = await speaker.decodeAudioData(await response.arrayBuffer());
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
