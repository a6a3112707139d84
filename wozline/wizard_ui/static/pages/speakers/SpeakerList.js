import { html, useState } from "/web/ui.js";
import { Button, count, dateTime, Empty, Page, Table } from "../../components/index.js";
import { Erasing } from "./Erasing.js";
import { Importing } from "./Importing.js";
import { spaced, useListing } from "./listing.js";

const COLUMNS = [
  {
    title: "Name",
    class: "wide",
    cell: (speaker) =>
      html`<a href="#/speakers/${speaker.id}">${speaker.name ?? "From imported recordings"}</a>`,
  },
  { title: "Id", cell: (speaker) => html`<span class="figures">${speaker.id}</span>` },
  { title: "Code", cell: (speaker) => html`<span class="figures">${spaced(speaker.code)}</span>` },
  {
    title: "Attributes",
    class: "wide",
    cell: ({ attributes }) => html`<span class="muted">${Object.values(attributes).join(" · ")}</span>`,
  },
  { title: "Calls", class: "number", cell: (speaker) => speaker.calls },
  {
    title: "Finished",
    class: "number",
    cell: ({ finished, scenarios }) => (scenarios ? `${finished} of ${scenarios}` : finished),
  },
  { title: "Last call", cell: (speaker) => (speaker.last_call ? dateTime(speaker.last_call) : "never") },
];

export function SpeakerList({ tabs }) {
  const { data, error, reload, filter, search, pager } = useListing(
    "/speakers",
    "Name, id, code or attribute",
  );
  const [Open, open] = useState(null);
  function close() {
    open(null);
    reload();
  }
  const actions = html`${search}
    <${Button} icon="trash-2" onClick=${() => open(() => Erasing)}>Erase a guest<//>
    <${Button} tone="accent" icon="upload" onClick=${() => open(() => Importing)}>Import a list<//>`;
  const empty = filter.search
    ? html`<${Empty} icon="search" title="Nobody matches" />`
    : html`<${Empty} icon="contact" title="No speakers yet">
        <p>Callers are guests, and need no code, until you import a list.</p>
      <//>`;
  return html`<${Page} title="Speakers" about=${count(data?.total ?? 0, "speaker")} actions=${actions} error=${error}>
    ${tabs}
    ${data && (data.total ? html`<${Table} columns=${COLUMNS} rows=${data.speakers} rowKey="id" />` : empty)}
    ${pager}
    ${Open && html`<${Open} onClose=${close} />`}
  <//>`;
}
