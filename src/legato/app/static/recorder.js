// The record button, its level meter, and the choice of a file in its place.

import { button, filePicker, fill, h, icon } from "./dom.js";
import { follow, followsReader, liveSwitch, prepare } from "./live.js";
import { Outbox, atRisk } from "./outbox.js";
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

/**
 * `send` takes a recording, and may give the button's next label. `reading` gives the {text, place} to follow, if any.
 * `ontake` is told when a new recording begins or is chosen. Leaving the page ends a recording, and sends it.
 */
export function recorder(send, signal, { reading, ontake, label = "Record" } = {}) {
  const main = button("", () => ({ idle: start, asking: cancel, recording: stop })[phase]?.(), { kind: "primary.record", key: "R", symbol: "stop" });
  const level = h("i");
  const gauge = h("span.meter.level", { role: "meter", "aria-label": "Microphone level", "aria-valuenow": 0 }, level);
  const clock = h("span.clock");
  const status = h("span.status.quiet", { role: "status" });
  const outbox = new Outbox(send, signal, deliver);
  const picker = filePicker("Upload a file", ([file]) => deliver(file));
  const element = h("div.recorder", h("div.row", main, gauge, clock, status, picker), reading && liveSwitch(), outbox.element);
  const isFree = () => phase === "idle" || phase === "asking";
  let phase, taping, unfollow;
  let requests = 0;

  function enter(next, words = "") {
    element.dataset.phase = phase = next;
    main.firstChild.replaceWith(icon(phase === "recording" ? "stop" : "microphone"));
    fill(main.children[1], { recording: "Stop", asking: "Cancel" }[phase] ?? label);
    main.setAttribute("aria-disabled", phase === "busy");
    fill(status, words);
  }

  async function start() {
    outbox.clear();
    ontake?.();
    if (!navigator.mediaDevices) return explain(HELP.insecure);
    enter("asking", "Your browser asks for the microphone: choose Allow.");
    setRecording(true, { isWaiting: true });
    const [context, request] = [audioContext(), ++requests];
    const isWanted = () => request === requests && phase === "asking" && !signal.aborted;
    const canFollow = reading && followsReader() && prepare(context).then(() => true, () => false);
    let stream;
    try {
      stream = await navigator.mediaDevices.getUserMedia(MICROPHONE);
    } catch (error) {
      return isWanted() && explain(HELP[error.name] ?? IN_USE);
    }
    const follows = await canFollow;
    if (isWanted()) record(context.createMediaStreamSource(stream), follows);
    else release(stream);
  }

  function record(source, follows) {
    const chunks = [];
    const tape = (taping = new MediaRecorder(source.mediaStream, { audioBitsPerSecond: 64000 }));
    const limit = setTimeout(stop, (session.limits.recording_minutes * 60 - SPARE_SECONDS) * 1000);
    tape.ondataavailable = (event) => chunks.push(event.data);
    // It also stops by itself, if the microphone is unplugged.
    tape.onstop = () => {
      clearTimeout(limit);
      unfollow?.();
      source.disconnect();
      release(source.mediaStream);
      setRecording(false);
      atRisk.delete(element);
      enter("idle");
      deliver(new Blob(chunks, { type: chunks[0]?.type }));
    };
    setRecording(true);
    atRisk.add(element);
    tape.start();
    enter("recording", "Speak now");
    watch(source);
    if (reading?.().place.getBoundingClientRect().top < 0) reading().place.scrollIntoView();
    unfollow = follows ? follow(source, reading(), stop) : null;
  }

  function cancel() {
    setRecording(false);
    enter("idle");
  }

  function stop() {
    if (phase !== "recording") return;
    enter("busy", "Listening to it…");
    setTimeout(() => taping.stop(), TAIL_MILLISECONDS);
  }

  function watch(source) {
    const analyser = new AnalyserNode(source.context);
    source.connect(analyser);
    const samples = new Float32Array(analyser.fftSize);
    const began = performance.now();
    let loudest = 0;
    (function draw() {
      if (phase !== "recording") return;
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
    if (!isFree()) return;
    ontake?.();
    enter("busy", "Listening to it…");
    label = (await outbox.deliver(audio)) ?? label;
    enter("idle");
  }

  function explain([finding, ...steps]) {
    cancel();
    const last = "Or record with any other app, and choose “Upload a file”.";
    outbox.say(h("strong", finding), h("ul.steps", [...steps, last].map((step) => h("li", step))));
  }

  signal.addEventListener("abort", stop);
  enter("idle");
  return { element, outbox, isFree };
}

const release = (stream) => stream.getTracks().forEach((track) => track.stop());
