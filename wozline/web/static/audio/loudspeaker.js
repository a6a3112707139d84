import { decode, RATE } from "./ulaw.js";

const CUSHION = 0.06; // seconds queued after a gap, against the next one

/** Plays µ-law as it arrives. It uses no worklet, which a page on plain HTTP would not get. */
export class Loudspeaker {
  #queued = new Set();
  #until = 0;

  constructor() {
    // At the line's own rate, pieces join without a seam.
    this.context = new AudioContext({ sampleRate: RATE, latencyHint: "interactive" });
  }

  /** Seconds that are still to be played. */
  get delay() {
    return Math.max(0, this.#until - this.context.currentTime);
  }

  play(ulaw) {
    if (!ulaw.length) return;
    if (!this.delay) this.#until = this.context.currentTime + CUSHION;
    const buffer = new AudioBuffer({ length: ulaw.length, sampleRate: RATE });
    buffer.copyToChannel(decode(ulaw), 0);
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(this.context.destination);
    source.onended = () => {
      source.disconnect();
      this.#queued.delete(source);
    };
    source.start(Math.round(this.#until * RATE) / RATE);
    this.#queued.add(source);
    this.#until += buffer.duration;
  }

  clear() {
    for (const source of this.#queued) source.stop();
    this.#until = 0;
  }
}
