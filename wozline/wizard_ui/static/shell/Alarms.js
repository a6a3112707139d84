import { html } from "/web/ui.js";
import { dateTime, Notice, useEvery, useResource } from "../components/index.js";
import { api } from "./session.js";

const EVERY_MILLISECONDS = 4000;

/** An alarm cannot be dismissed, and goes when its cause does. */
export function Alarms() {
  const { data: alarms = [], reload } = useResource(() => api("GET", "/alarms"));
  useEvery(EVERY_MILLISECONDS, reload);
  if (!alarms.length) return null;
  return html`<section class="alarms" aria-label="Alarms" tabindex="0">
    ${alarms.map(
      ({ name, message, since }) => html`<${Notice} key=${name} tone="bad">
        <strong>${message}</strong> Since <time datetime=${since}>${dateTime(since)}</time>.
      <//>`,
    )}
  </section>`;
}
