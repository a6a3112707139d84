import { clock, html, useEffect } from "/web/ui.js";
import { Counting } from "../../calls/Counting.js";
import {
  attempt,
  Badge,
  Button,
  count,
  dateTime,
  Empty,
  Page,
  playSound,
  sounding,
  stopSound,
  Table,
  useResource,
  useSettled,
} from "../../components/index.js";
import { replaceRoute } from "../../shell/route.js";
import { api } from "../../shell/session.js";
import { Filters } from "./Filters.js";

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
    ${call.pilot && html`<${Badge}>pilot<//>`}
    ${call.faults.map((fault) => html`<${Badge} tone="warn">${fault}<//>`)}
    ${call.flagged > 0 && html`<${Badge} tone="bad" icon="flag">${call.flagged} flagged<//>`}
  </div>`;
}

function Play({ call: { id, started_at } }) {
  const playing = sounding.value === id;
  return html`<${Button} quiet icon=${playing ? "square" : "play"} aria-pressed=${playing}
    label="Play the call of ${dateTime(started_at)}"
    onClick=${() => attempt(() => playSound(id, () => api("GET", `/calls/${id}/audio`)))} />`;
}

const COLUMNS = [
  {
    title: "Started",
    cell: (call) =>
      html`<span class="row"><${Play} call=${call} /><a href="#/calls/${call.id}">${dateTime(call.started_at)}</a></span>`,
  },
  {
    title: "Words",
    class: "wide",
    cell: (call) =>
      html`<span class="first-words" title=${call.match}>${call.match ?? call.first_words}</span>`,
  },
  {
    title: "Speaker",
    cell: ({ speaker_id: id }) => (id ? html`<a href="#/calls/?speaker=${id}">${id}</a>` : "guest"),
  },
  { title: "Run by", cell: (call) => (call.assisted ? "wizard" : "automaton") },
  { title: "Line", cell: (call) => call.line },
  { title: "Length", class: "number", cell: (call) => clock(call.seconds) },
  { title: "Validated", class: "number", cell: (call) => `${call.validated} of ${call.caller_turns}` },
  { title: "Remarks", cell: (call) => html`<${Marks} call=${call} />` },
];

/** The filter lies in the address, as `query`, so that it can be linked to and gone back to. */
export function CallList({ query }) {
  const { offset = 0, ...filter } = Object.fromEntries(new URLSearchParams(query));
  const asked = useSettled(query, 150);
  const { data, error, reload } = useResource(() => api("GET", `/calls${asked}`), [asked]);
  useEffect(() => stopSound, []);
  function change(changes) {
    const kept = Object.entries({ ...filter, ...changes }).filter(([, value]) => value);
    replaceRoute("calls", `?${new URLSearchParams(kept)}`);
  }
  const [before, after] = [-1, 1].map((by) => Number(offset) + by * data?.page_size);
  const pager =
    data?.total > data?.page_size &&
    html`<${Button} icon="chevron-left" disabled=${!offset} onClick=${() => change({ offset: Math.max(0, before) })}>Newer<//>
      <${Button} icon="chevron-right" disabled=${after >= data.total} onClick=${() => change({ offset: after })}>Older<//>`;
  const nothing = Object.keys(filter).length
    ? html`<${Empty} icon="search" title="No call fits"><p>Try fewer words, or fewer filters.</p><//>`
    : html`<${Empty} icon="history" title="No calls yet"><p>Each call appears here as it starts.</p><//>`;
  return html`<${Page} title="Calls" about=${data && `${count(data.total, "call")}, newest first`} actions=${pager} error=${error}>
    <${Filters} filter=${filter} rounds=${data?.rounds} onChange=${change} onClear=${() => replaceRoute("calls")} />
    <${Counting} answer=${data} onAskAgain=${reload} />
    ${data?.total > 0 && html`<div class="call-list"><${Table} columns=${COLUMNS} rows=${data.calls} rowKey="id" /></div>`}
    ${data?.total === 0 && nothing}
  <//>`;
}
