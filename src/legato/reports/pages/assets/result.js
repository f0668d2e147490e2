// Makes the words of a drawn result answer to taps and keys. The drawing itself is templates/result.html.

const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, End: Infinity, Home: -Infinity };

/**
 * `roots` together hold one result. `hear(words, element, passage)` plays some of its words, each {place, start, end},
 * for the `element` that was pressed.
 */
export function setUpResult(roots, hear) {
  const all = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  const wordsOf = (passage) => [...passage.querySelectorAll("button.word")];
  const playWords = (words, element) => hear(words.map((word) => word.dataset), element, words[0].closest(".passage"));

  for (const passage of all(".passage")) {
    const words = wordsOf(passage);
    const detail = passage.querySelector(".detail");
    // A passage is one stop for the Tab key, however many words it has.
    const makeStop = (chosen) => words.forEach((word) => (word.tabIndex = word === chosen ? 0 : -1));
    makeStop(words[0]);
    words.forEach((word, place) => {
      word.addEventListener("click", () => {
        makeStop(word);
        for (const other of words) other.classList.toggle("chosen", other === word);
        detail.hidden = false;
        detail.replaceChildren(...all(`.every-word [data-word="${word.dataset.word}"]`)[0].cloneNode(true).children);
        // Its details float, above the app's own bar on a phone, and could cover it.
        word.style.scrollMarginBottom = `calc(${detail.offsetHeight}px + 5rem)`;
        word.scrollIntoView({ block: "nearest" });
        playWords([word], word);
      });
      word.addEventListener("keydown", (event) => {
        if (!(event.key in STEPS) || event.altKey || event.metaKey) return;
        event.preventDefault();
        const next = words[Math.min(Math.max(place + STEPS[event.key], 0), words.length - 1)];
        makeStop(next);
        next.focus();
      });
    });
  }

  for (const button of all(".hear[data-words]")) {
    const words = () => button.dataset.words.split(" ").flatMap((index) => all(`button.word[data-word="${index}"]`).slice(0, 1));
    button.addEventListener("click", () => playWords(words(), button));
  }
}
