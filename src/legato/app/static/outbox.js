// A recording on its way to the server. One that cannot be sent is kept, even after its page has been left.

import { button, fill, h, reveal, save, sentenceCase, toast } from "./dom.js";

// Sending these again would only get the same answer.
const FINAL_REFUSALS = [410, 413, 422];
/** Whatever would be lost if the window were closed now. */
export const atRisk = new Set();

export class Outbox {
  element = h("div.messages", { role: "alert" });
  #send;
  #signal;
  #kept = null;

  /** `onretry` is given a kept recording to deliver again. */
  constructor(send, signal, onretry) {
    [this.#send, this.#signal, this.onretry] = [send, signal, onretry];
    signal.addEventListener("abort", () => this.#kept && this.#moveOut());
  }

  /** Gives what `send` gave, or nothing if it failed. */
  async deliver(audio) {
    this.clear();
    atRisk.add(this);
    try {
      const answer = await this.#send(audio);
      atRisk.delete(this);
      if (this.#signal.aborted) toast("Your recording was saved. You can find it under Progress.");
      return answer;
    } catch (error) {
      if (FINAL_REFUSALS.includes(error.status)) this.#refuse(error);
      else this.#keep(audio, error);
    }
  }

  retry() {
    if (this.#kept) this.onretry(this.#kept);
  }

  /** In the place of any earlier message. */
  say(...content) {
    fill(this.element, h("div.note", content));
    setTimeout(() => reveal(this.element)); // Once the buttons above it have changed.
  }

  clear() {
    this.#kept = null;
    atRisk.delete(this);
    fill(this.element);
    if (this.#signal.aborted) this.element.remove();
  }

  #refuse(error) {
    atRisk.delete(this);
    if (this.#signal.aborted) toast(error.message);
    else this.say(h("p", sentenceCase(error.message)));
  }

  #keep(audio, error) {
    this.#kept = audio;
    const name = audio.name ?? `recording.${/mp4|ogg/.exec(audio.type)?.[0] ?? "webm"}`;
    const ways = [button("Send it again", () => this.retry()), button("Save the recording", () => save(audio, name)), button("Discard it", () => this.clear(), { kind: "plain" })];
    this.say(h("p", `${sentenceCase(error.message)} Your recording is kept here until it has been sent.`), h("div.row", ways));
    if (this.#signal.aborted) this.#moveOut();
  }

  #moveOut() {
    document.querySelector("main").before(this.element);
  }
}

addEventListener("beforeunload", (event) => atRisk.size && event.preventDefault());
