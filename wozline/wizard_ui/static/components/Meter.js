import { html } from "/web/ui.js";

/** `level` is a signal from 0 to 1, so that only the meter is drawn again. */
export function Meter({ level, label }) {
  const share = Math.round(level.value * 16) / 16;
  return html`<span class="meter" role="meter" aria-label=${label} aria-valuenow=${100 * share}>
    <span style=${{ clipPath: `inset(0 ${100 - 100 * share}% 0 0)` }} />
  </span>`;
}
