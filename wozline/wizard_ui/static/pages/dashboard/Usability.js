import { clock, html } from "/web/ui.js";
import { count, percent, Table } from "../../components/index.js";
import { ChartPanel, Panel } from "./Chart.js";

const MODES = { assisted: "With a wizard", automated: "Automated" };
const places = (digits) => (value) => value.toFixed(digits);
const MEASURES = {
  success: ["Task success", percent],
  partial: ["Partial success", percent],
  finished: ["Dialog finished", percent],
  turns: ["Turns a call", places(1)],
  seconds: ["Duration", clock],
  reprompts: ["Re-prompts a call", places(2)],
  sus: ["SUS, 0 to 100", places(1)],
};

function Estimate({ estimate: { value, interval, n }, format }) {
  if (value === null) return html`<span class="muted">no data</span>`;
  return html`<span class="estimate figures">
    <strong>${format(value)}</strong>
    <span class="muted">${interval?.map(format).join(" to ")}</span>
    <span class="muted">n = ${n.toLocaleString()}</span>
  </span>`;
}

function Scores({ question, usability }) {
  const series = Object.entries(MODES).flatMap(([mode, name], place) => {
    const { counts, n } = usability[mode].keypad[question];
    return n
      ? { name, values: counts.map((given) => given / n), colour: place ? "line-strong" : "accent" }
      : [];
  });
  const chart = {
    type: "bar",
    apart: true,
    labels: ["1", "2", "3", "4", "5"],
    series,
    format: percent,
    x: "Key",
  };
  return html`<${ChartPanel} title="Answers to “${question}”" chart=${chart} />`;
}

export function Usability({ usability }) {
  const questions = Object.keys(usability.assisted.keypad);
  const rows = [
    ...Object.entries(MEASURES).map(([name, [title, format]]) => ({
      title,
      format,
      of: (mode) => mode[name],
    })),
    ...questions.map((name) => ({
      title: `“${name}”, 1 to 5`,
      format: places(2),
      of: (mode) => mode.keypad[name],
    })),
  ];
  const columns = [
    { title: "Measure", cell: (row) => row.title },
    ...Object.entries(MODES).map(([mode, title]) => ({
      title: `${title}: ${count(usability[mode].calls, "call")}`,
      cell: (row) => html`<${Estimate} estimate=${row.of(usability[mode])} format=${row.format} />`,
    })),
  ];
  const { sus } = usability.mixed;
  const scored = usability.automated.scored_automatically;
  return html`<div class="panels">
    <${Panel} wide title="Usability" about="Completed dialogs, with 95% intervals from five callers on">
      <${Table} columns=${columns} rows=${rows} rowKey="title" />
      ${scored > 0 && html`<p class="muted">Nobody marked the outcome of ${count(scored, "automated call")}, so the automatic score counts there.</p>`}
      ${sus.n > 0 && html`<p class="row">SUS of speakers who had calls of both kinds: <${Estimate} estimate=${sus} format=${places(1)} /></p>`}
    <//>
    ${questions.map((question) => html`<${Scores} question=${question} usability=${usability} />`)}
  </div>`;
}
