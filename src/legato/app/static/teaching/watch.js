// Keeping a page in step with the server, and its results in step with the models.

import { button, counted, fill, h, sentenceCase } from "../dom.js";
import { get, pause, post } from "../http.js";
import { go } from "../session.js";

const POLL_MILLISECONDS = 3000;

/** Calls `onchange` whenever the answer at `path` differs from the last. The function that it returns looks at once. */
export function watch(signal, path, first, onchange, interval = POLL_MILLISECONDS) {
  let [seen, asked] = [JSON.stringify(first), 0];
  async function look() {
    const turn = ++asked;
    try {
      const answer = await get(path);
      const text = JSON.stringify(answer);
      if (signal.aborted || turn !== asked || text === seen) return;
      await onchange(answer);
      seen = text;
    } catch (error) {
      // The page then says what has gone. Any other refusal may pass before the next look.
      if ([401, 403, 404].includes(error.status) && !signal.aborted) go();
      else if (error.status == null) throw error;
    }
  }
  (async () => {
    for (await pause(interval); !signal.aborted; await pause(interval)) if (!document.hidden) await look();
  })();
  return look;
}

/** Like `fill`, but the reader keeps their place: the focus, a table's scroll and what they have opened. */
export function redraw(element, ...children) {
  const name = (each) => each.getAttribute("aria-label") ?? each.getAttribute("href") ?? each.textContent;
  const focused = element.contains(document.activeElement) && name(document.activeElement);
  const { scrollLeft = 0, scrollTop = 0 } = element.querySelector(".scroll") ?? {};
  const opened = [...element.querySelectorAll("details[open] > summary")].map(name);
  fill(element, children);
  for (const summary of element.querySelectorAll("summary")) summary.parentElement.open = opened.includes(name(summary));
  element.querySelector(".scroll")?.scrollTo(scrollLeft, scrollTop);
  [...element.querySelectorAll("a, button, summary, [tabindex]")].find((each) => name(each) === focused)?.focus({ preventScroll: true });
}

/** A note that offers to assess stale attempts again. `show` takes their ids, and `run` begins without being asked. */
export function reassessment(signal, ondone) {
  const note = h("div.stale", { role: "status" });
  let [stale, isRunning, failure] = [[], false, null];

  function show(attempts = stale) {
    stale = attempts;
    if (isRunning) return;
    const reason = `Other models, or an earlier text, gave the results of ${counted(stale.length, "recording")}. Only results of the same models are compared.`;
    fill(note, stale.length > 0 && h("div.note", h("p", reason), failure && h("p.trouble", failure), h("div.row", button("Assess them again", run))));
  }

  async function run() {
    if (isRunning || !stale.length) return;
    const [waiting, bar, status] = [stale, h("progress", { max: stale.length, value: 0, "aria-label": "Assessed again" }), h("span")];
    [isRunning, failure] = [true, null];
    fill(note, h("div.note.row", bar, status));
    for (const [place, id] of waiting.entries()) {
      if (signal.aborted) return;
      fill(status, `Assessing ${place + 1} of ${counted(waiting.length, "recording")} again, from the stored sound…`);
      const error = await post(`/app/attempts/${id}/assessment`).then(() => null, (refusal) => refusal);
      if (error && error.status !== 404) failure = sentenceCase(error.message);
      if (error && ![404, 422].includes(error.status)) break;
      bar.value = place + 1;
    }
    await ondone();
    isRunning = false;
    show();
  }
  return { note, show, run };
}
