import { remembered } from "../shell/preferences.js";
import { session } from "../shell/session.js";
import { blocked, loudspeaker } from "./ear.js";

const NOTES = [659, 880]; // hertz
const EVERY_MILLISECONDS = 2000;

export const ringsAloud = remembered("ring", true);

function chime() {
  const { context } = loudspeaker;
  if (blocked.peek()) return;
  NOTES.forEach((frequency, place) => {
    const at = context.currentTime + 0.16 * place;
    const tone = new OscillatorNode(context, { frequency });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setTargetAtTime(0.2, at, 0.005).setTargetAtTime(0, at + 0.05, 0.12);
    tone.connect(volume).connect(context.destination);
    tone.start(at);
    tone.stop(at + 0.9);
  });
}

/** Rings for the call, if there is one, until the function that it returns is called. */
export function ringWhile(call) {
  if (!call || !ringsAloud.value) return;
  chime();
  const timer = setInterval(chime, EVERY_MILLISECONDS);
  const notice = notify(call);
  return () => {
    clearInterval(timer);
    notice?.close();
  };
}

function notify(call) {
  if (document.hasFocus() || window.Notification?.permission !== "granted") return null;
  try {
    const notice = new Notification("A call is ringing", { body: session.peek().study.name, tag: call.id });
    notice.onclick = () => {
      window.focus();
      location.hash = "#/live";
    };
    return notice;
  } catch {
    return null; // Mobile browsers allow notifications to service workers only.
  }
}
