// One thing sounds at a time. It goes through Web Audio, since an <audio> element cannot stop at a word's end.

const MARGIN = 0.03;
const FADE = 0.008;
const GAP_MILLISECONDS = 300;
const DECODING_RATE = 48000;
let context;
let sounding;
let turn = 0;
let isRecording = false;

/** Call it in the handler of a click: Safari starts sound nowhere else. */
export function audioContext() {
  context ??= new AudioContext();
  context.resume();
  return context;
}

/** While the microphone is on, nothing plays: the model would be recorded, and marked as the learner. */
export function setRecording(isOn, { isWaiting = false } = {}) {
  // A browser's question about the microphone may never be answered.
  isRecording = isOn && !isWaiting;
  if (isOn) silence();
  // "playback" keeps an iPhone's silent switch from muting the page, but does not let it record.
  if (navigator.audioSession) navigator.audioSession.type = isOn ? "auto" : "playback";
}

export const decode = (bytes) => new OfflineAudioContext(1, 1, DECODING_RATE).decodeAudioData(bytes);

export const decodeBase64 = (text) => decode(Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer);

/** From the first to the last of these {start, end} that has times. `origin` is the time at which `buffer` begins. */
export function clipOf(buffer, words, element, origin = 0) {
  const timed = words.filter((word) => word.start != null);
  return timed.length ? { buffer, element, start: timed[0].start - origin, end: timed.at(-1).end - origin } : null;
}

export function silence() {
  turn += 1;
  sounding?.stop();
}

/** Each clip is a promise of {buffer, start?, end?, element?}, or of nothing. `element` is lit while it sounds. */
export async function play(...clips) {
  if (isRecording) return;
  silence();
  setRecording(false);
  audioContext();
  const mine = turn;
  for (const [place, promised] of clips.entries()) {
    const [clip] = await Promise.all([promised, place && new Promise((resolve) => setTimeout(resolve, GAP_MILLISECONDS))]);
    if (turn !== mine) return;
    if (clip) await playClip(clip);
  }
}

function playClip({ buffer, start = 0, end = buffer.duration, element }) {
  const from = Math.max(0, start - MARGIN);
  const length = Math.max(Math.min(buffer.duration, end + MARGIN) - from, 2 * FADE);
  const now = context.currentTime;
  const volume = new GainNode(context, { gain: 0 });
  volume.gain.setValueAtTime(0, now).linearRampToValueAtTime(1, now + FADE);
  volume.gain.setValueAtTime(1, now + length - FADE).linearRampToValueAtTime(0, now + length);
  sounding = new AudioBufferSourceNode(context, { buffer });
  sounding.connect(volume).connect(context.destination);
  element?.classList.add("playing");
  sounding.start(now, from, length);
  return new Promise((resolve) => (sounding.onended = resolve)).then(() => element?.classList.remove("playing"));
}
