// Reading a sentence aloud. Some voices are run by a server, and the reader's text must not go there.

const NO_VOICE =
  "This browser has no voice of its own on your device. An online voice is not used, because your text would be sent to it.";

function localVoice() {
  const voices = window.speechSynthesis?.getVoices().filter((voice) => voice.localService) ?? [];
  const english = voices.filter((voice) => voice.lang.startsWith("en"));
  return english.find((voice) => voice.default) ?? english[0] ?? voices[0];
}

/** Make a button read and stop, until `signal` ends.
 * @param {HTMLElement} button @param {HTMLElement} status @param {string} sentence @param {AbortSignal} signal */
export function readOnPress(button, status, sentence, signal) {
  let reading = false;
  /** @param {boolean} now */
  function show(now) {
    reading = now;
    button.textContent = now ? "Stop reading" : "Read aloud";
  }
  function stop() {
    if (reading) speechSynthesis.cancel();
    show(false);
  }
  function read() {
    const voice = localVoice();
    status.textContent = voice ? "" : NO_VOICE;
    if (!voice) return;
    const speech = Object.assign(new SpeechSynthesisUtterance(sentence), { voice, lang: voice.lang });
    speech.onend = () => show(false);
    speech.onerror = ({ error }) => {
      if (error === "canceled" || error === "interrupted") return;
      status.textContent = "The voice on this device did not work.";
      show(false);
    };
    show(true);
    speechSynthesis.speak(speech);
  }
  localVoice(); // a browser starts to list its voices only when first asked
  button.onclick = () => (reading ? stop() : read());
  signal.addEventListener("abort", stop);
}
