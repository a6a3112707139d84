// The caller's voice, live.
import { Loudspeaker } from "/web/audio/loudspeaker.js";
import { loudness } from "/web/audio/ulaw.js";
import { signal } from "/web/ui.js";

const MAX_DELAY = 0.14;
const FALL = 0.04; // of the meter, with each frame

export const loudspeaker = new Loudspeaker(MAX_DELAY);
export const level = signal(0);
export const muted = signal(false);
/** A browser keeps a page silent until its first key or click. */
export const blocked = signal(loudspeaker.context.state !== "running");

export function hear(ulaw) {
  level.value = Math.round(50 * Math.max(loudness(ulaw), level.value - FALL)) / 50;
  if (!muted.value && !blocked.value) loudspeaker.play(ulaw);
}

loudspeaker.context.onstatechange = () => {
  blocked.value = loudspeaker.context.state !== "running";
};
for (const gesture of ["keydown", "pointerup"]) {
  addEventListener(gesture, () => blocked.value && loudspeaker.context.resume(), { capture: true });
}
