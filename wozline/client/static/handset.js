import { Loudspeaker } from "/web/audio/loudspeaker.js";
import { openMicrophone } from "/web/audio/microphone.js";
import { loudness } from "/web/audio/ulaw.js";
import { signal } from "/web/ui.js";

const SILENCE = 255;
const MAX_UNSENT = 16000; // bytes; speech later than this is of no use to a dialog

/** One call at a time, with no markup. `state` is idle, calling, talking, ended, busy, lost or no-microphone. */
export class Handset {
  state = signal("idle");
  problem = signal("");
  muted = signal(false);
  level = signal(0);
  answeredAt = 0;
  #socket = null;
  #finish = null;
  #token;

  /** A speaker's token stands for their code. */
  constructor(token) {
    this.#token = token ?? [];
  }

  get active() {
    return ["calling", "talking"].includes(this.state.value);
  }

  async call() {
    this.state.value = "calling";
    this.problem.value = "";
    this.muted.value = false;
    this.#socket = null;
    const loudspeaker = new Loudspeaker();
    let closeMicrophone;
    try {
      closeMicrophone = await openMicrophone((frame) => this.#send(frame), {
        echoCancellation: true,
        // The corpus should hold the room and the voice as a telephone would pass them on.
        noiseSuppression: false,
        autoGainControl: true,
      });
    } catch (error) {
      loudspeaker.context.close();
      this.state.value = "no-microphone";
      this.problem.value = error.message;
      return;
    }
    // A mobile whose screen goes dark takes the microphone away.
    const awake = navigator.wakeLock?.request().catch(() => null);
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/phone/call`, this.#token);
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      if (data === "clear") loudspeaker.clear();
      else if (data === "busy") this.state.value = "busy";
      else if (data === "answered") {
        this.answeredAt = Date.now();
        this.state.value = "talking";
      } else loudspeaker.play(new Uint8Array(data));
    };
    this.#finish = (state) => {
      socket.onclose = socket.onmessage = this.#finish = null;
      socket.close();
      closeMicrophone();
      awake?.then((lock) => lock?.release());
      setTimeout(() => loudspeaker.context.close(), state === "hung-up" ? 0 : 1000 * loudspeaker.delay + 200);
      this.level.value = 0;
      if (this.active) this.state.value = state === "lost" ? "lost" : "ended";
    };
    socket.onclose = ({ code }) => this.#finish(code === 1000 ? "ended" : "lost");
  }

  hangUp() {
    this.#finish?.("hung-up");
  }

  press(key) {
    if (this.state.value === "talking") this.#socket.send(key);
  }

  #send(frame) {
    if (this.state.value !== "talking") return;
    if (this.muted.value) frame.fill(SILENCE);
    this.level.value = loudness(frame);
    if (this.#socket.bufferedAmount < MAX_UNSENT) this.#socket.send(frame);
  }
}
