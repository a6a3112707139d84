import { clock, html, Icon, useState } from "/web/ui.js";
import { calls, presence, ringing, show, shown, take } from "../../calls/desk.js";
import { ringsAloud } from "../../calls/ring.js";
import { Button, Key, useKeys, useNow } from "../../components/index.js";
import { session } from "../../shell/session.js";

export function Elapsed({ call }) {
  useNow(250);
  return html`<span class="figures">${clock(call.now)}</span>`;
}

/** Who has the call, as [icon, words, tone]. */
export function standing(call) {
  if (!call.live) return ["phone-off", call.ending.value ? "Ended" : "Out of reach"];
  if (call.ringing.value) return ["phone-incoming", "Ringing", "good"];
  if (call.mine) return ["headset", "Your call", "accent"];
  return call.owner.value ? ["headset", call.owner.value] : ["bot", "Automaton"];
}

/** The call that Enter would take. */
export function nextToTake() {
  if (shown.value?.mine) return null;
  return shown.value?.ringing.value ? shown.value : ringing.value[0];
}

function Chip({ call }) {
  const [icon, words, tone] = standing(call);
  return html`<button class="chip" data-tone=${tone} aria-pressed=${shown.value === call}
    onClick=${() => (call.ringing.value ? take(call) : show(call))}>
    <${Icon} name=${icon} /><strong>${words}</strong><${Elapsed} call=${call} />
    ${call === nextToTake() && html`<${Key} name="Enter" />`}
  </button>`;
}

function Notifications() {
  const [permission, setPermission] = useState(window.Notification?.permission);
  if (permission !== "default" || !ringsAloud.value) return null;
  const ask = () => Notification.requestPermission().then(setPermission);
  return html`<${Button} quiet onClick=${ask}>Allow notifications<//>`;
}

export function Queue({ onGuide }) {
  const { study } = session.peek();
  const { wizards } = presence.value;
  const live = calls.value.filter((call) => call.live);
  const queue = [...ringing.value, ...live.filter((call) => !call.ringing.value)];
  function step(by) {
    const places = [null, ...queue];
    show(places.at((places.indexOf(shown.value) + by) % places.length));
  }
  // A slip of the finger must not take a wizard's own caller off the screen.
  const browse = (by) => () => (shown.value?.mine ? false : step(by));
  useKeys({
    Enter: () => (nextToTake() ? take(nextToTake()) : false),
    ArrowLeft: browse(-1),
    ArrowRight: browse(1),
    "Shift+ArrowLeft": () => step(-1),
    "Shift+ArrowRight": () => step(1),
  });
  return html`<header class="queue">
    <h1 class="clip">${study.name}</h1>
    <div class="chips grow" role="group" aria-label="Live calls">
      ${queue.map((call) => html`<${Chip} key=${call.id} call=${call} />`)}
      ${!queue.length && html`<span class="muted">No calls</span>`}
    </div>
    <span class="team row muted" title="At a console"><${Icon} name="users" /><span class="clip">${wizards.join(", ")}</span></span>
    <${Notifications} />
    <${Button} quiet icon=${ringsAloud.value ? "bell" : "bell-off"} label="Ring aloud" aria-pressed=${ringsAloud.value}
      onClick=${() => (ringsAloud.value = !ringsAloud.value)} />
    <${Button} quiet icon="keyboard" hotkey="?" label="Keys" onClick=${onGuide} />
  </header>`;
}
