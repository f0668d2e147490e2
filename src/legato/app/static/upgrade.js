// After an upgrade, earlier recordings are assessed again, so that old and new are compared by the same ears.

import { counted, h } from "./dom.js";
import { post } from "./http.js";

// One that cannot be assessed again keeps its result, and is not tried again and again.
const tried = new Set();

/** Gives a note of the progress, or null if there is nothing to do. */
export function catchUp(stale, signal, ondone) {
  const left = stale.filter((id) => !tried.has(id));
  if (!left.length) return null;
  const bar = h("progress", { max: left.length, value: 0, "aria-label": "Recordings assessed again" });
  (async () => {
    for (const id of left) {
      await post(`/app/attempts/${id}/assessment`).catch(() => null);
      tried.add(id);
      bar.value += 1;
      if (signal.aborted) return;
    }
    ondone?.();
  })();
  return h("div.note.row", { role: "status" }, h("span", `Legato has changed how it listens. It is hearing ${counted(left.length, "earlier recording")} again, so that they can be compared with new ones.`), bar);
}
