import { html } from "/web/ui.js";
import { attempt } from "../../components/index.js";
import { api } from "../../shell/session.js";

/** `subject` is a round's name or a call's id. */
export function PilotMark({ subject, pilot, onChange }) {
  const mark = ({ target }) =>
    attempt(() => api("PUT", "/pilot", { subject, pilot: target.checked })).then(onChange);
  return html`<input type="checkbox" aria-label="${subject} is a pilot" checked=${pilot} onChange=${mark} />`;
}
