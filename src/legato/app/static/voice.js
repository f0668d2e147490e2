// The model voice: its buttons, and its download.

import { button, choice, fill, h, percent, sentenceCase, toast } from "./dom.js";
import { get, pause, post } from "./http.js";
import { session } from "./session.js";
import { decodeBase64, play } from "/assets/sound.js";

const POLL_MILLISECONDS = 400;
const SHORT_TEXT = 200;
const MEGABYTES = { us: 64, gb: 114 };
const style = { manner: "fluent", speed: "normal" };

/** The voice for one text. It tells of "ready" once it can speak. */
export class Model extends EventTarget {
  #readings = new Map();

  constructor(text) {
    super();
    this.text = text;
  }

  get canSpeak() {
    return session.voice.stage === "ready" && this.text.length <= session.limits.voice_characters;
  }

  /** A promise of {buffer, words}. Each word of the text has its {start, end}. */
  reading(manner = "fluent", speed = "normal") {
    const key = manner + speed;
    if (!this.#readings.has(key)) {
      const reading = post("/app/voice/reading", { text: this.text, manner, slow: speed === "slow", accent: session.accent }).then(async ({ mp3, words }) => {
        return { words, buffer: await decodeBase64(mp3) };
      });
      reading.catch(() => this.#readings.delete(key));
      this.#readings.set(key, reading);
    }
    return this.#readings.get(key);
  }
}

export function listenControls(model, signal, { manners = true } = {}) {
  const place = h("div.row.listen");

  function show() {
    if (session.voice.stage !== "ready") return fill(place, downloadOffer(signal, arrive));
    if (!model.canSpeak) return fill(place, h("p.quiet", "This text is too long for the model voice."));
    if (model.text.length < SHORT_TEXT) model.reading();
    const listen = button("Listen", say, { key: "L", symbol: "speaker" });
    async function say() {
      listen.setAttribute("aria-busy", "true");
      const reading = model.reading(manners ? style.manner : "fluent", style.speed).finally(() => listen.removeAttribute("aria-busy"));
      await play(reading.then(({ buffer }) => ({ buffer, element: listen })));
    }
    const manner = choice("Manner", [["fluent", "Fluent"], ["words", "Word by word"]], style.manner, (value) => (style.manner = value));
    const speed = choice("Speed", [["normal", "Normal"], ["slow", "Slow"]], style.speed, (value) => (style.speed = value));
    return fill(place, listen, manners && manner, speed);
  }

  function arrive() {
    show();
    model.dispatchEvent(new Event("ready"));
  }

  return show();
}

function downloadOffer(signal, onready) {
  const place = h("div.row.offer");

  async function follow(asked) {
    const bar = h("progress", { max: 1, "aria-label": "The model voice’s download" });
    const figure = h("span.quiet");
    fill(place, h("span", "Getting the model voice"), bar, figure);
    try {
      for (session.voice = await asked; session.voice.stage === "downloading" && !signal.aborted; ) {
        if (session.voice.share) bar.value = session.voice.share;
        fill(figure, percent(session.voice.share));
        await pause(POLL_MILLISECONDS);
        session.voice = await get(`/app/voice?accent=${session.accent}`);
      }
    } catch (error) {
      toast(error.message);
    }
    if (session.voice.stage === "ready") onready();
    else offer();
  }

  function offer() {
    const hasFailed = session.voice.stage === "failed";
    const why = hasFailed ? h("span.trouble", { role: "alert" }, sentenceCase(session.voice.message)) : h("span.quiet", `One download of about ${MEGABYTES[session.accent]} MB, from huggingface.co.`);
    fill(place, button("Get the model voice", () => follow(post(`/app/voice/download?accent=${session.accent}`)), { symbol: "speaker" }), why);
  }

  if (session.voice.stage === "downloading") follow(session.voice);
  else offer();
  return place;
}
