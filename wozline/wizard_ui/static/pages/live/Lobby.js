import { html } from "/web/ui.js";
import { ringing, take } from "../../calls/desk.js";
import { blocked } from "../../calls/ear.js";
import { Badge, Button, Empty } from "../../components/index.js";
import { session } from "../../shell/session.js";

const MODES = {
  assisted: "Each call rings here. If nobody takes it, the automaton does.",
  schedule: "Calls ring here in staffed hours. At other times the automaton takes them.",
  auto: "The automaton takes every call. You can still listen to one, or take it over.",
};

export function Lobby() {
  const { study } = session.peek();
  const [call] = ringing.value;
  if (call) {
    return html`<${Empty} icon="phone-incoming" tone="good" title="A call is ringing">
      <p>${call.consented.value ? "The caller has consented, and is on the line." : "The opening is being played."}</p>
      <${Button} tone="good" hotkey="Enter" onClick=${() => take(call)}>Take call<//>
    <//>`;
  }
  return html`<${Empty} icon="headset" title="Ready for a call">
    <p>${MODES[study.mode]}</p>
    <p>
      To rehearse, ${study.phone && html`<a href=${study.phone} target="_blank">open the browser phone</a> or `}
      dial${" "}<code>${study.sip}</code>
    </p>
    ${blocked.value && html`<${Badge} tone="warn" icon="volume-x">Click anywhere once, so that the ring can be heard<//>`}
  <//>`;
}
