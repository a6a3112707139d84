import { html, useState } from "/web/ui.js";
import { Button, dateTime, Empty, Page, Table } from "../../components/index.js";
import { useJob, Working } from "../../transcribing/job.js";
import { Order } from "./Order.js";

const ABOUT =
  "A release is checked, frozen and checksummed. It holds only consented turns, and never who a speaker is.";
const UNITS = ["Speakers", "Hours", "Dialogs", "Turns", "Words", "Vocabulary"];
const COLUMNS = [
  { title: "Split", cell: (row) => row.split },
  ...UNITS.map((title) => ({
    title,
    class: "number",
    cell: (row) => row[title.toLowerCase()].toLocaleString(),
  })),
  {
    title: "Sentences also in train",
    class: "number",
    cell: ({ overlap }) => overlap && `${overlap.in_train} of ${overlap.sentences}`,
  },
];

function Release({ release: { name, author, created_at, path, digest, statistics } }) {
  const rows = Object.entries(statistics.splits).map(([split, size]) => ({
    split,
    ...size,
    overlap: statistics.overlap[split],
  }));
  return html`<section class="stack release" aria-label="Release ${name}">
    <div class="row"><h2>${name}</h2><span class="muted">${author}, ${dateTime(created_at)}</span></div>
    <${Table} columns=${COLUMNS} rows=${rows} rowKey="split" />
    <p class="muted small">To verify it: <code>wozline verify ${path} --checksum ${digest}</code></p>
  </section>`;
}

function Outcome({ job: { state, said } }) {
  if (state === "running") return html`<${Working}>Writing. Calls go on, and you may leave this page.<//>`;
  return html`<pre class="notice release-said" data-tone=${state === "done" ? "good" : "bad"} role="status">${said.join("\n")}</pre>`;
}

export default function Releases() {
  const { data, error, running, reload } = useJob("/releases");
  const [order, setOrder] = useState(null);
  const close = () => setOrder(null);
  function started() {
    close();
    reload();
  }
  const actions = html`
    <${Button} icon="download" disabled=${!data || running} onClick=${() => setOrder({ isRelease: false })}>Export<//>
    <${Button} icon="package" tone="accent" disabled=${!data || running} onClick=${() => setOrder({ isRelease: true })}>Make a release<//>`;
  return html`<${Page} title="Releases" about=${ABOUT} actions=${actions} error=${error}>
    ${data?.job && html`<${Outcome} job=${data.job} />`}
    ${data?.releases.map((release) => html`<${Release} key=${release.name} release=${release} />`)}
    ${data?.releases.length === 0 && html`<${Empty} icon="package" title="Nothing is released yet"><p>Releases and exports are written into the study's data folder.</p><//>`}
    ${order && html`<${Order} ...${order} formats=${data.formats} onStarted=${started} onClose=${close} />`}
  <//>`;
}
