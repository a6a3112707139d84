import { html, Icon } from "/web/ui.js";
import { inCall, ringing, take } from "../calls/desk.js";
import { Button } from "../components/index.js";

/** Keeps calls in sight on the other pages. */
export function CallBanner() {
  const [call] = ringing.value;
  if (!inCall.value && !call) return null;
  function goLive() {
    if (!inCall.value) take(call);
    location.hash = "#/live";
  }
  return html`<div class="call-banner" role="status">
    <${Icon} name="phone-incoming" />
    <strong>${inCall.value ? "You have a caller on the line" : "A call is ringing"}</strong>
    <${Button} tone="good" onClick=${goLive}>${inCall.value ? "Back to the call" : "Take call"}<//>
  </div>`;
}
