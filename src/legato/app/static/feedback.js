// A result in the app: the server's drawing of it, with the learner's sound and the model's behind its words.

import { setUpResult } from "/assets/result.js";
import { clipOf, decode, play } from "/assets/sound.js";
import { button, drawn, h } from "./dom.js";
import { bytes, get } from "./http.js";

/** The parts to put in the page: `sentence`, `sections` and `playButton`. */
export function showResult({ attempt, feedback }, model) {
  const address = `/app/attempts/${attempt.id}`;
  const [sentence, sections] = [feedback.sentence, feedback.sections].map((html) => h("div", drawn(html)));
  let sound;

  function ownSound() {
    sound ??= bytes(`${address}/audio`).then(decode);
    sound.catch(() => (sound = null));
    return sound;
  }

  async function modelClip(words, element) {
    if (!model.canSpeak) return null;
    const reading = await model.reading();
    return clipOf(reading.buffer, words.map(({ place }) => reading.words[place]).filter(Boolean), element);
  }

  async function compareSyllables() {
    if (!model.canSpeak || !sections.querySelector(".lengths")) return;
    await model.reading(); // The server keeps it, and so makes it only once.
    const html = await get(`${address}/comparison`);
    sections.querySelector(".melody")?.remove();
    sections.querySelector(".lengths").replaceWith(...drawn(html));
  }

  setUpResult([sentence, sections], (words, element) => play(ownSound().then((buffer) => clipOf(buffer, words, element)), modelClip(words, element)));
  compareSyllables();
  model.addEventListener("ready", compareSyllables);
  const playButton = button("Hear yourself", () => play(ownSound().then((buffer) => ({ buffer, element: playButton }))), { key: "P", symbol: "play" });
  return { sentence, sections, playButton };
}
