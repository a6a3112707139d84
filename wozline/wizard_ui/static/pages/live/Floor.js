import { html, Icon } from "/web/ui.js";
import { order } from "../../calls/desk.js";
import { Button, stopSound, useKeys, useNow } from "../../components/index.js";
import { session } from "../../shell/session.js";

const NOTICEABLE_SECONDS = 1;

/** Whose turn it is, as { icon, words, tone, seconds, share }. */
function floorOf(call) {
  const playing = call.playing.value;
  const since = call.waitingSince.value;
  if (!call.live) return { icon: "check-check", words: "You can still edit and validate its turns" };
  if (!call.consented.value)
    return { icon: "grid-3x3", words: "Waiting for consent. Nothing is heard before it" };
  if (call.speaking.value) return { icon: "mic", words: "The caller is speaking", tone: "good" };
  if (since !== null) {
    const seconds = Math.max(0, call.now - since);
    const share = seconds / session.peek().study.hold_seconds;
    const tone = share >= 1 ? "bad" : seconds >= NOTICEABLE_SECONDS ? "warn" : "accent";
    return {
      icon: "history",
      words: playing ? "The caller is on hold" : "The caller is waiting",
      tone,
      seconds,
      share,
    };
  }
  if (!playing) return { icon: "ear", words: "Listening to the caller" };
  const played = call.now - playing.at;
  const seconds = Math.max(0, playing.seconds - played);
  return { icon: "volume-2", words: "Playing", tone: "accent", seconds, share: played / playing.seconds };
}

function Status({ call }) {
  useNow(100);
  const { icon, words, tone, seconds, share = 0 } = floorOf(call);
  return html`<div class="status row grow" data-tone=${tone}>
    <${Icon} name=${icon} /><span class="clip">${words}</span>
    ${seconds !== undefined && html`<strong class="figures" role="timer">${seconds.toFixed(1)} s</strong>`}
    <span class="progress" style=${{ scale: `${Math.min(1, share)} 1` }} />
  </div>`;
}

export function Floor({ call }) {
  function stop() {
    if (call.mine) order("stop", call);
    stopSound();
  }
  const repeat = () => call.mine && order("repeat", call);
  useKeys({ Escape: stop, ".": repeat });
  return html`<div class="floor row">
    <${Status} call=${call} />
    ${
      call.mine &&
      html`<${Button} quiet icon="square" hotkey="Escape" disabled=${!call.playing.value} onClick=${stop}>Stop<//>
        <${Button} quiet icon="repeat" hotkey="." onClick=${repeat}>Repeat<//>`
    }
  </div>`;
}
