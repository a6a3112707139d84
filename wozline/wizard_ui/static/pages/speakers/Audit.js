import { html } from "/web/ui.js";
import { Badge, dateTime, Empty, Page, Table } from "../../components/index.js";
import { useListing } from "./listing.js";

const TONES = { erased: "bad", exported: "warn" };
const COLUMNS = [
  { title: "When", cell: (entry) => dateTime(entry.at) },
  { title: "Who", cell: (entry) => entry.actor },
  { title: "Did", cell: ({ action }) => html`<${Badge} tone=${TONES[action]}>${action}<//>` },
  {
    title: "What",
    class: "wide",
    cell: ({ action, subject }) =>
      action === "listened"
        ? html`<a href="#/calls/${subject}">${subject}</a>`
        : html`<span class="audit-subject">${subject}</span>`,
  },
];

export function Audit({ tabs }) {
  const { data, error, change, search, pager } = useListing("/audit", "Account, speaker or call");
  const actions = html`<select class="control audit-action" aria-label="Action" onChange=${(event) => change({ action: event.target.value })}>
      <option value="">All actions</option>
      ${data?.actions.map((action) => html`<option key=${action}>${action}</option>`)}
    </select>
    ${search}`;
  return html`<${Page} title="Audit log" about="Who listened, exported or erased, newest first." actions=${actions} error=${error}>
    ${tabs}
    ${data?.entries.length > 0 && html`<${Table} columns=${COLUMNS} rows=${data.entries} />`}
    ${data?.entries.length === 0 && html`<${Empty} icon="history" title="No entries" />`}
    ${pager}
  <//>`;
}
