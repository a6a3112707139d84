// Brings the microphone down to 8 kHz µ-law. Not every browser can do so by the context's own rate.
import { encodeSample, RATE } from "./ulaw.js";

const FRAME = RATE / 50;
const STEP = sampleRate / RATE;
const REACH = Math.ceil(16 * STEP); // input samples on each side of an output sample
const PHASES = 32;
const CUTOFF = 3600 / sampleRate;

// A windowed sinc for each place that an output sample can have between two input samples.
const FILTERS = Array.from({ length: PHASES }, (_, phase) =>
  Float32Array.from({ length: 2 * REACH }, (_, tap) => {
    const x = tap - REACH - phase / PHASES;
    const sinc = x ? Math.sin(2 * Math.PI * CUTOFF * x) / (Math.PI * x) : 2 * CUTOFF;
    return sinc * (0.54 + 0.46 * Math.cos((Math.PI * x) / REACH));
  }),
);

class Capture extends AudioWorkletProcessor {
  #input = new Float32Array(2 * REACH + 4096);
  #length = 0;
  #place = 0;
  #frame = new Uint8Array(FRAME);
  #filled = 0;

  process([[samples]]) {
    if (!samples) return true;
    this.#input.set(samples, this.#length);
    this.#length += samples.length;
    for (; this.#place + 2 * REACH <= this.#length; this.#place += STEP) {
      const first = Math.floor(this.#place);
      const filter = FILTERS[Math.floor((this.#place - first) * PHASES)];
      let sum = 0;
      for (let tap = 0; tap < filter.length; tap++) sum += filter[tap] * this.#input[first + tap];
      this.#frame[this.#filled++] = encodeSample(sum);
      if (this.#filled === FRAME) {
        this.port.postMessage(this.#frame);
        this.#filled = 0;
      }
    }
    const spent = Math.floor(this.#place);
    this.#input.copyWithin(0, spent, this.#length);
    this.#length -= spent;
    this.#place -= spent;
    return true;
  }
}

registerProcessor("capture", Capture);
