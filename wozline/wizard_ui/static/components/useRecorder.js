import { openMicrophone } from "/web/audio/microphone.js";
import { loudness, RATE } from "/web/audio/ulaw.js";
import { signal, useEffect, useMemo } from "/web/ui.js";

class Recorder {
  state = signal("idle"); // then opening, then recording
  level = signal(0);
  #frames = [];
  #close = null;

  /** Resolves with a Blob of µ-law at `stop` or after `maxSeconds`, and with nothing at `cancel`. */
  async record(maxSeconds, processing) {
    if (this.state.value !== "idle") return null;
    this.state.value = "opening";
    this.#frames = [];
    const ended = new Promise((resolve) => {
      this.#close = resolve;
    });
    let closeMicrophone;
    try {
      closeMicrophone = await openMicrophone((frame) => {
        this.level.value = loudness(frame);
        if (this.#frames.length * frame.length < maxSeconds * RATE) this.#frames.push(frame);
        else this.stop();
      }, processing);
      this.state.value = "recording";
      return (await ended) ? new Blob(this.#frames, { type: "audio/basic" }) : null;
    } finally {
      closeMicrophone?.();
      this.state.value = "idle";
    }
  }

  stop() {
    this.#close?.(true);
  }

  cancel() {
    this.#close?.(false);
  }
}

/** The microphone is released with the component. */
export function useRecorder() {
  const recorder = useMemo(() => new Recorder(), []);
  useEffect(() => () => recorder.cancel(), [recorder]);
  return recorder;
}
