import { clock, html, useState } from "/web/ui.js";
import {
  attempt,
  Badge,
  Button,
  Dialog,
  dateTime,
  Empty,
  Form,
  Page,
  Table,
  useResource,
} from "../../components/index.js";
import { replaceRoute } from "../../shell/route.js";
import { api } from "../../shell/session.js";
import { Erasing, lookUp } from "./Erasing.js";
import { spaced } from "./listing.js";
import { PilotMark } from "./PilotMark.js";

function Facts({ title, facts }) {
  const filled = Object.entries(facts).filter(([, value]) => value);
  return html`<section class="card stack">
    <h2 class="eyebrow">${title}</h2>
    <dl class="speaker-facts">${filled.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>
  </section>`;
}

function History({ calls, reload }) {
  const columns = [
    { title: "Started", cell: (call) => html`<a href="#/calls/${call.id}">${dateTime(call.started_at)}</a>` },
    { title: "Scenario", cell: (call) => call.scenario },
    {
      title: "Status",
      cell: ({ finished, status }) =>
        html`<${Badge} tone=${finished ? "good" : null}>${finished ? "finished" : status.replace("completed", "unfinished")}<//>`,
    },
    { title: "Length", class: "number", cell: (call) => clock(call.seconds) },
    { title: "Consent", cell: (call) => call.consent_version },
    { title: "Round", cell: (call) => call.round },
    {
      title: "Pilot",
      cell: (call) => html`<${PilotMark} subject=${call.id} pilot=${call.pilot} onChange=${reload} />`,
    },
  ];
  return calls.length
    ? html`<${Table} columns=${columns} rows=${calls} rowKey="id" />`
    : html`<${Empty} icon="history" title="No calls yet" />`;
}

function Renewing({ id, onClose }) {
  return html`<${Dialog} title="New code" onClose=${onClose}>
    <${Form} onSubmit=${() => api("POST", `/speakers/${id}/code`).then(onClose)}>
      <p>The code and the link on their present sheet will stop working, so they will need a new sheet.</p>
      <${Button} type="submit" tone="accent">Replace code and link<//>
    <//>
  <//>`;
}

export function Speaker({ id, tabs }) {
  const { data, error, reload } = useResource(() => api("GET", `/speakers/${id}`));
  const [found, setFound] = useState(null);
  const [renewing, setRenewing] = useState(false);
  if (!data) return html`<${Page} title="Speaker" error=${error}>${tabs}<//>`;
  function renewed() {
    setRenewing(false);
    reload();
  }
  const actions = html`${
    data.code &&
    html`<a class="button speaker-sheet" target="_blank" href="/api/sheets?speaker=${id}">Open sheet</a>
      <${Button} icon="repeat" onClick=${() => setRenewing(true)}>New code<//>`
  }
    <${Button} tone="bad" icon="trash-2" onClick=${() => attempt(() => lookUp(id).then(setFound))}>Erase<//>`;
  return html`<${Page} title=${data.name ?? id} about="Scenarios finished: ${data.finished}" actions=${actions} error=${error}>
    ${tabs}
    <div class="speaker-cards">
      <${Facts} title="Exported with the corpus" facts=${{ id, ...data.attributes }} />
      <${Facts} title="Kept private" facts=${{ "keypad code": spaced(data.code), "personal link": data.link, ...data.private }} />
    </div>
    <${History} calls=${data.history} reload=${reload} />
    ${renewing && html`<${Renewing} id=${id} onClose=${renewed} />`}
    ${found && html`<${Erasing} found=${found} onClose=${(erased) => (erased ? replaceRoute("speakers") : setFound(null))} />`}
  <//>`;
}
