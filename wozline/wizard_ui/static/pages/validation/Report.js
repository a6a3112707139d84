import { html } from "/web/ui.js";
import { Badge, count, dateTime, languageName, Table } from "../../components/index.js";

const TONES = { valid: "good", "not valid": "bad" };
const FAULTS = { misalignment: "Misaligned", naturalness: "Unnatural", syntax: "Syntax", meaning: "Meaning" };

const share = (rate) => (rate === null ? "–" : `${(100 * rate).toFixed(1)} %`);
const Verdict = ({ verdict }) => html`<${Badge} tone=${TONES[verdict]}>${verdict}<//>`;

export function Report({ report }) {
  const { languages, limit, transcription: second } = report;
  const limited = (title, name) => ({
    title: `${title}, below ${100 * limit} %`,
    class: "number",
    cell: (row) =>
      html`<strong class=${row[name] >= limit ? "markup-fault" : null}>${share(row[name])}</strong>`,
  });
  const columns = [
    { title: "Into", cell: (row) => languageName(row.code) },
    { title: "Judged", class: "number", cell: (row) => `${row.judged} of ${row.sentences}` },
    ...Object.entries(FAULTS).map(([fault, title]) => ({
      title,
      class: "number",
      cell: (row) => row.errors[fault],
    })),
    limited("Misalignment", "misalignment_rate"),
    limited("The other three", "translation_rate"),
    { title: "Verdict", cell: Verdict },
  ];
  const rows = Object.entries(languages).map(([code, tally]) => ({ code, ...tally }));
  return html`
    <div class="row">
      <h2>Sample ${report.id}</h2><${Verdict} verdict=${report.verdict} />
      <span class="muted">${count(report.words, "word")} asked for, seed ${report.seed}, drawn by ${report.author}, ${dateTime(report.created_at)}</span>
    </div>
    ${rows.length > 0 && html`<${Table} columns=${columns} rows=${rows} rowKey="code" />`}
    <section class="card validation-card stack" aria-label="Agreement">
      <h2>Agreement between transcribers</h2>
      ${second.words > 0 && html`<p><strong class="validation-figure">${share(second.agreement)}</strong> of ${count(second.words, "word")}, with ${count(second.identical, "turn")} identical.</p>`}
      <p class="muted">${second.done} of ${count(second.turns, "turn")} have been transcribed again, blind.</p>
    </section>`;
}
