// An audio worklet: the microphone's samples as 16-bit integers, a tenth of a second at a time.

const CHUNK = Math.round(sampleRate / 10);

class Capture extends AudioWorkletProcessor {
  #chunk = new Int16Array(CHUNK);
  #filled = 0;
  #isWanted = true;

  constructor() {
    super();
    this.port.onmessage = () => (this.#isWanted = false);
  }

  process([[samples = []]]) {
    for (const sample of samples) {
      this.#chunk[this.#filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
      if (this.#filled < CHUNK) continue;
      this.port.postMessage(this.#chunk);
      this.#filled = 0;
    }
    return this.#isWanted;
  }
}

registerProcessor("capture", Capture);
