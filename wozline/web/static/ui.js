// The one import of a component: templates, hooks, signals and icons.
import htm from "./vendor/htm.js";
import { h } from "./vendor/preact.js";

export { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "./vendor/hooks.js";
export { render } from "./vendor/preact.js";
export { batch, computed, effect, signal, useComputed, useSignal } from "./vendor/signals.js";

export const html = htm.bind(h);

export function Icon({ name }) {
  return html`<svg class="icon" aria-hidden="true"><use href="/web/vendor/icons.svg#${name}" /></svg>`;
}

/** Seconds as a clock shows them: 1:05. */
export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
