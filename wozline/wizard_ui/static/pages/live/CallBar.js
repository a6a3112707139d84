import { html, Icon, useState } from "/web/ui.js";
import { calls, order, presence, show, take } from "../../calls/desk.js";
import { blocked, level, muted } from "../../calls/ear.js";
import { Badge, Button, Dialog, Meter, percent, useKeys } from "../../components/index.js";
import { session } from "../../shell/session.js";
import { Elapsed, standing } from "./Queue.js";

const notMe = (wizards = []) => wizards.filter((wizard) => wizard !== session.peek().user.name);

function Quality({ call }) {
  const missing = call.missing.value;
  if (call.noAudio.value) return html`<${Badge} tone="bad">No audio<//>`;
  if (missing < 0.02) return html`<span>Clear line</span>`;
  return html`<${Badge} tone=${missing < 0.1 ? "warn" : "bad"}>${percent(missing)} lost<//>`;
}

function Transfer({ call, onClose }) {
  const colleagues = notMe(presence.value.wizards);
  const busy = (wizard) => calls.value.some((other) => other.live && other.owner.value === wizard);
  function pass(to) {
    order("transfer", call, { to });
    onClose();
  }
  return html`<${Dialog} title="Pass the call to" onClose=${onClose}>
    ${colleagues.map(
      (wizard) => html`<${Button} icon="headset" onClick=${() => pass(wizard)}>
        ${wizard}${busy(wizard) && html`<${Badge} tone="warn">in a call<//>`}
      <//>`,
    )}
    ${!colleagues.length && html`<p class="muted">Nobody else is at a console.</p>`}
  <//>`;
}

function OwnersButtons({ call }) {
  const [passing, setPassing] = useState(false);
  const pass = () => setPassing(true);
  const handBack = () => order("release", call);
  const hangUp = () => order("hang-up", call);
  useKeys({ "@": pass, "-": handBack, "Shift+Backspace": hangUp });
  return html`
    <${Button} quiet icon="arrow-right-left" hotkey="@" onClick=${pass}>Pass<//>
    <${Button} quiet icon="bot" hotkey="-" onClick=${handBack}>Automaton<//>
    <${Button} quiet tone="bad" icon="phone-off" hotkey="Shift+Backspace" onClick=${hangUp}>Hang up<//>
    ${passing && html`<${Transfer} call=${call} onClose=${() => setPassing(false)} />`}`;
}

function ListenersButtons({ call }) {
  const free = call.live && !call.owner.value;
  const leave = () => show(null);
  useKeys({ "+": () => free && take(call), "Shift+Backspace": leave });
  return html`
    <${Button} quiet icon="x" hotkey="Shift+Backspace" onClick=${leave}>${call.live ? "Stop listening" : "Close"}<//>
    ${free && html`<${Button} tone="good" icon="headset" hotkey="+" onClick=${() => take(call)}>Take call<//>`}`;
}

function Line({ call }) {
  const listeners = notMe(presence.value.listeners[call.id]).filter((wizard) => wizard !== call.owner.value);
  const mute = () => (muted.value = !muted.value);
  useKeys({ "*": mute });
  return html`<div class="line row muted small">
    <${Button} quiet icon=${muted.value ? "volume-x" : "volume-2"} label="Mute the caller (*)" aria-pressed=${muted.value}
      tone=${muted.value ? "bad" : null} onClick=${mute} />
    <${Meter} level=${level} label="Caller's level" />
    ${blocked.value ? html`<${Badge} tone="warn">Press a key for sound<//>` : html`<${Quality} call=${call} />`}
    <span class="grow" />
    ${listeners.length > 0 && html`<${Badge} icon="ear" title="Listening">${listeners.join(", ")}<//>`}
    <span>${call.synthetic && "synthetic · "}${call.line} · state</span><${Badge}>${call.state}<//>
  </div>`;
}

export function CallBar({ call }) {
  const [icon, words, tone] = standing(call);
  return html`<header class="call-bar">
    <div class="row">
      <h2 class="row" data-tone=${tone}><${Icon} name=${icon} /><span class="clip">${words}</span></h2>
      <span class="muted grow"><${Elapsed} call=${call} /></span>
      <div class="buttons">
        <${call.mine ? OwnersButtons : ListenersButtons} call=${call} />
      </div>
    </div>
    ${call.live && html`<${Line} call=${call} />`}
  </header>`;
}
