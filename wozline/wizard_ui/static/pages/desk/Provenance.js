import { html } from "/web/ui.js";
import { Badge } from "../../components/index.js";
import { isChecked } from "./draft.js";

/** Who made a text or the labels, and whether the transcript has moved on since. */
export function Provenance({ layer, author, stale }) {
  if (!layer) return null;
  const said = layer === "machine" ? "machine" : `${layer === "wizard" ? "wizard" : "reviewed by"} ${author}`;
  return html`<${Badge} tone=${layer === "reviewed" ? "good" : null} title=${author}><span class="clip">${said}</span><//>
    ${stale && html`<${Badge} tone="warn" title="The transcript has changed since">stale<//>`}`;
}

export function Checked({ bench, part, name }) {
  const draft = bench.draft.value;
  return html`<label class="row muted" title="Saved as reviewed by you">
    <input type="checkbox" aria-label="${name} checked" checked=${isChecked(draft, part, bench.job.value)}
      onChange=${(event) => bench.edit({ checked: { ...draft.checked, [part]: event.target.checked } })} />Checked
  </label>`;
}
