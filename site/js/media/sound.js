// The start of a sound, in one channel and at the model's rate.

import { RATE } from "../figure/media.js";
import { Problem } from "../lib/problem.js";

/** @param {Float32Array} samples */
const peak = (samples) => samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);

/** The sum of any number of channels, as loud as the loudest. Web Audio's own mixing knows only 1, 2, 4 and 6,
 * and keeps just the first of any other number. @param {Float32Array[]} channels */
function mix(channels) {
  const sum = channels.reduce((total, channel) => total.map((sample, i) => sample + channel[i]));
  const peaks = channels.map(peak);
  const [loudest, mixed] = [Math.max(...peaks), peak(sum)];
  // Two channels that are wired the opposite way round cancel each other.
  if (mixed <= loudest / 4) return channels[peaks.indexOf(loudest)];
  return sum.map((sample) => (sample * loudest) / mixed);
}

/** @param {File} file @param {number} seconds */
export async function readSound(file, seconds) {
  const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await file.arrayBuffer());
  if (sound.duration < 0.1) throw new Problem(`“${file.name}” is shorter than a tenth of a second.`);
  const channels = Array.from({ length: sound.numberOfChannels }, (_, channel) =>
    sound.getChannelData(channel).subarray(0, seconds * RATE),
  );
  const samples = Int16Array.from(mix(channels), (sample) => 32767 * Math.max(-1, Math.min(1, sample)));
  return { duration: sound.duration, samples };
}
