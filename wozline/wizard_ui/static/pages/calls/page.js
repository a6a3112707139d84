import { clock, html, useState } from "/web/ui.js";
import { Badge, Button, count, dateTime, Empty, Page, Table, useResource } from "../../components/index.js";
import { api } from "../../shell/session.js";
import { StoredCall } from "./StoredCall.js";

const STATUSES = {
  live: ["good", "live"],
  interrupted: ["bad", "interrupted"],
  "no-code": [null, "no code"],
  "no-consent": [null, "no consent"],
};

function Marks({ call }) {
  const [tone, words] = STATUSES[call.status] ?? [];
  return html`<div class="row">
    ${words && html`<${Badge} tone=${tone}>${words}<//>`}
    ${call.synthetic && html`<${Badge}>synthetic<//>`}
    ${call.flagged > 0 && html`<${Badge} tone="bad" icon="flag">${call.flagged} flagged<//>`}
  </div>`;
}

const COLUMNS = [
  { title: "Started", cell: (call) => html`<a href="#/calls/${call.id}">${dateTime(call.started_at)}</a>` },
  {
    title: "First words",
    class: "wide",
    cell: (call) => html`<span class="first-words">${call.first_words}</span>`,
  },
  { title: "Run by", cell: (call) => (call.assisted ? "wizard" : "automaton") },
  { title: "Line", cell: (call) => call.line },
  { title: "Length", class: "number", cell: (call) => clock(call.seconds) },
  { title: "Validated", class: "number", cell: (call) => `${call.validated} of ${call.caller_turns}` },
  { title: "Remarks", cell: (call) => html`<${Marks} call=${call} />` },
];

function CallList() {
  const [offset, setOffset] = useState(0);
  const { data, error } = useResource(() => api("GET", `/calls?offset=${offset}`), [offset]);
  const size = data?.page_size;
  const pager =
    data?.total > size &&
    html`<${Button} icon="chevron-left" disabled=${!offset} onClick=${() => setOffset(offset - size)}>Newer<//>
      <${Button} icon="chevron-right" disabled=${offset + size >= data.total} onClick=${() => setOffset(offset + size)}>Older<//>`;
  return html`<${Page} title="Calls" about=${data && `${count(data.total, "call")}, newest first`} actions=${pager} error=${error}>
    ${data?.total > 0 && html`<${Table} columns=${COLUMNS} rows=${data.calls} rowKey="id" />`}
    ${data?.total === 0 && html`<${Empty} icon="history" title="No calls yet"><p>Each call appears here as it starts.</p><//>`}
  <//>`;
}

export default function Calls({ path: [id] }) {
  return id ? html`<${StoredCall} key=${id} id=${id} />` : html`<${CallList} />`;
}
