import { html, useEffect } from "/web/ui.js";
import { attempt, Button, playSound, sounding, stopSound } from "../components/index.js";
import { fetchAudio, turnPath } from "./clips.js";

export const listenTo = (turn) => attempt(() => playSound(turnPath(turn), () => fetchAudio(turn)));

/** Plays a turn, if it has any audio. */
export function Listen({ turn }) {
  useEffect(() => stopSound, [turnPath(turn)]);
  const playing = sounding.value === turnPath(turn);
  return html`<${Button} quiet icon=${playing ? "square" : "play"} label=${playing ? "Stop" : "Listen"}
    disabled=${turn.end <= turn.start} onClick=${() => listenTo(turn)} />`;
}
