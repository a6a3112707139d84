import { html } from "/web/ui.js";
import { attempt, Badge, Button, count, dateTime, Empty, Notice, Table } from "../../components/index.js";
import { api } from "../../shell/session.js";
import { useJob, Working } from "../../transcribing/job.js";

const weight = (blocking) => ({ tone: blocking ? "bad" : "warn", name: blocking ? "fault" : "warning" });

const COLUMNS = [
  {
    title: "Weight",
    cell: ({ blocking }) => html`<${Badge} tone=${weight(blocking).tone}>${weight(blocking).name}<//>`,
  },
  { title: "Area", cell: (finding) => finding.area },
  { title: "Finding", class: "wide", cell: (finding) => finding.message },
  {
    title: "Where",
    cell: ({ call, turn }) =>
      turn === null
        ? html`<a href="#/calls/${call}">${call}</a>`
        : html`<a href="#/desk/${call}/${turn}">${call}, turn ${turn}</a>`,
  },
];

export function Checks() {
  const { data, error, running, reload } = useJob("/findings");
  if (!data) return error && html`<${Notice} tone="bad">${error}<//>`;
  const { job, counts, findings } = data;
  const total = counts.reduce((sum, kind) => sum + kind.count, 0);
  // The command also fails when it finds a fault, which the table shows.
  const broke = job?.state === "failed" && !counts.some((kind) => kind.blocking);
  return html`
    <div class="row">
      <p class="grow muted">Completeness, audio, markup and the lexicon, in all that a release would hold. A fault stops a release.</p>
      ${job && html`<span class="muted">Last run ${dateTime(job.started_at)}</span>`}
      <${Button} tone="accent" disabled=${running} onClick=${() => attempt(() => api("POST", "/findings").then(reload))}>Run the checks<//>
    </div>
    ${running && html`<${Working}>Checking<//>`}
    ${(error || broke) && html`<${Notice} tone="bad">${error ?? job.said.join(" ")}<//>`}
    <div class="row validation-counts">
      ${counts.map(({ area, blocking, count: n }) => html`<${Badge} tone=${weight(blocking).tone}>${area}: ${count(n, weight(blocking).name)}<//>`)}
    </div>
    ${findings.length > 0 && html`<${Table} columns=${COLUMNS} rows=${findings} />`}
    ${total > findings.length && html`<p class="muted">These are the first of each kind. <code>wozline check-corpus</code> lists them all.</p>`}
    ${job?.state === "done" && total === 0 && html`<${Empty} icon="check-check" tone="good" title="The checks found nothing" />`}`;
}
