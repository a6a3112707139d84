import { html } from "/web/ui.js";
import { useNow } from "./hooks.js";

/** `level` is a signal from 0 to 1. To follow its every change would paint the page fifty times a second. */
export function Meter({ level, label }) {
  useNow(100);
  const share = Math.round(level.peek() * 16) / 16;
  return html`<span class="meter" role="meter" aria-label=${label} aria-valuenow=${100 * share}>
    <span style=${{ clipPath: `inset(0 ${100 - 100 * share}% 0 0)` }} />
  </span>`;
}
