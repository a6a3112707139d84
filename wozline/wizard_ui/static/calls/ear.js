// The caller's voice, live.
import { Loudspeaker } from "/web/audio/loudspeaker.js";
import { loudness } from "/web/audio/ulaw.js";
import { signal } from "/web/ui.js";

const USUAL_DELAY = 0.07; // seconds
const MAX_DELAY = 0.2;
const PAUSE = 0.35; // on the meter
const FALL = 0.04; // of the meter, with each frame

export const loudspeaker = new Loudspeaker();
export const level = signal(0);
export const muted = signal(false);
/** A browser keeps a page silent until its first key or click. */
export const blocked = signal(loudspeaker.context.state !== "running");

export function hear(ulaw) {
  level.value = Math.max(loudness(ulaw), level.value - FALL);
  // Delay that a stall has built up is shed in the caller's pauses, and from their speech only past a limit.
  const late = loudspeaker.delay > (level.value < PAUSE ? USUAL_DELAY : MAX_DELAY);
  if (!late && !muted.value && !blocked.value) loudspeaker.play(ulaw);
}

loudspeaker.context.onstatechange = () => {
  blocked.value = loudspeaker.context.state !== "running";
};
for (const gesture of ["keydown", "pointerup"]) {
  addEventListener(gesture, () => blocked.value && loudspeaker.context.resume(), { capture: true });
}
