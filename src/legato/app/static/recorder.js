// The record button, its level meter, and the choice of a file in its place.

import { button, filePicker, fill, h, icon, save, sentenceCase } from "./dom.js";
import { session } from "./session.js";
import { audioContext, setRecording } from "/assets/sound.js";

// These filters gate quiet sounds, and weak forms are quiet.
const MICROPHONE = { audio: { echoCancellation: false, noiseSuppression: false, autoGainControl: false } };
const FLOOR_DECIBELS = -60;
const CLIPPING = 0.99;
const QUIET = { peak: 0.01, seconds: 3 };
// People press stop while they are still on the last sound.
const TAIL_MILLISECONDS = 200;
const SPARE_SECONDS = 5;

const NO_MICROPHONE = ["No microphone was found.", "Plug one in, or choose one in your system’s sound settings."];
const IN_USE = ["The microphone could not be started.", "Close other programs that use it, such as a video call."];
const HELP = {
  NotAllowedError: [
    "The microphone is blocked.",
    "Chrome, Edge and Firefox: press the icon to the left of the address, and allow the microphone.",
    "Safari: open this website’s settings, from the Safari menu or the address bar, and allow the microphone.",
    "If it is still blocked, let the browser use the microphone in your system’s privacy settings.",
  ],
  NotFoundError: NO_MICROPHONE,
  insecure: ["Browsers give the microphone only to localhost or HTTPS.", "Ask whoever runs Legato to start it with --cert."],
};

/** `send` takes a recording. If it throws, the recording is kept, to be sent again or saved. */
export function recorder(send, signal) {
  const main = button("", () => (phase === "idle" ? start() : stop()), { kind: "primary.record", key: "R", symbol: "stop" });
  const level = h("i");
  const gauge = h("span.meter.level", { role: "meter", "aria-label": "Microphone level", "aria-valuenow": 0 }, level);
  const clock = h("span.clock");
  const status = h("span.status.quiet", { role: "status" });
  const help = h("div", { role: "alert" });
  const picker = filePicker("Upload a file", ([file]) => phase === "idle" && deliver(file));
  const element = h("div.recorder", h("div.row", main, gauge, clock, status, picker), help);
  let phase, taping;
  let label = "Record";

  function enter(next, words = "") {
    element.dataset.phase = phase = next;
    if (phase === "idle" && !signal.aborted) setRecording(false);
    main.firstChild.replaceWith(icon(phase === "recording" ? "stop" : "microphone"));
    fill(main.children[1], phase === "recording" ? "Stop" : label);
    main.setAttribute("aria-disabled", phase === "busy");
    fill(status, words);
  }

  async function start() {
    fill(help);
    if (!navigator.mediaDevices) return explain(HELP.insecure);
    enter("busy", "Waiting for the microphone…");
    setRecording(true);
    const context = audioContext();
    let stream;
    try {
      stream = await navigator.mediaDevices.getUserMedia(MICROPHONE);
    } catch (error) {
      return explain(HELP[error.name] ?? IN_USE);
    }
    const release = () => stream.getTracks().forEach((track) => track.stop());
    if (signal.aborted) return release();
    signal.addEventListener("abort", release);
    const chunks = [];
    const tape = (taping = new MediaRecorder(stream, { audioBitsPerSecond: 64000 }));
    const limit = setTimeout(stop, (session.limits.recording_minutes * 60 - SPARE_SECONDS) * 1000);
    tape.ondataavailable = (event) => chunks.push(event.data);
    tape.onstop = () => {
      clearTimeout(limit);
      release();
      if (!signal.aborted) deliver(new Blob(chunks, { type: chunks[0]?.type }));
    };
    tape.start();
    enter("recording", "Speak now");
    watch(context, stream, tape);
  }

  function stop() {
    if (phase !== "recording") return;
    enter("busy", "Listening to it…");
    setTimeout(() => taping.stop(), TAIL_MILLISECONDS);
  }

  function watch(context, stream, tape) {
    const analyser = new AnalyserNode(context);
    const source = context.createMediaStreamSource(stream);
    source.connect(analyser);
    const samples = new Float32Array(analyser.fftSize);
    const began = performance.now();
    let loudest = 0;
    (function draw() {
      if (tape.state !== "recording" || phase !== "recording") return source.disconnect();
      analyser.getFloatTimeDomainData(samples);
      const peak = Math.max(...samples.map(Math.abs));
      const seconds = Math.floor((performance.now() - began) / 1000);
      const height = Math.round(100 * Math.min(1, Math.max(0, 1 - (20 * Math.log10(peak)) / FLOOR_DECIBELS)));
      loudest = Math.max(loudest, peak);
      level.style.width = `${height}%`;
      gauge.setAttribute("aria-valuenow", height);
      clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
      const isQuiet = loudest < QUIET.peak && seconds >= QUIET.seconds;
      const words = loudest > CLIPPING ? "Too loud: move back" : isQuiet ? "Very quiet: is it muted?" : "Speak now";
      if (status.textContent !== words) fill(status, words);
      requestAnimationFrame(draw);
    })();
  }

  async function deliver(audio) {
    fill(help);
    enter("busy", "Listening to it…");
    try {
      label = (await send(audio)) ?? "Record";
    } catch (error) {
      const isWorthKeeping = ![413, 422].includes(error.status);
      const name = audio.name ?? `recording.${/mp4|ogg/.exec(audio.type)?.[0] ?? "webm"}`;
      const ways = h("div.row", button("Send it again", () => deliver(audio)), button("Save the recording", () => save(audio, name)));
      fill(help, h("div.note", h("p", sentenceCase(error.message)), isWorthKeeping && ways));
    }
    enter("idle");
  }

  function explain([finding, ...steps]) {
    enter("idle");
    const last = "Or record with any other app, and choose “Upload a file”.";
    fill(help, h("div.note", h("strong", finding), h("ul.steps", [...steps, last].map((step) => h("li", step)))));
  }

  signal.addEventListener("abort", () => setRecording(false));
  enter("idle");
  return element;
}
