import { html } from "/web/ui.js";
import { count, percent, Table } from "../../components/index.js";
import { ChartPanel, Panel } from "./Chart.js";
import { byDay } from "./days.js";

const FAULTS = { clipped: "clipped", quiet: "too quiet", gaps: "with gaps" };
const share = (rate) =>
  rate === null ? "none" : rate.toLocaleString(undefined, { style: "percent", maximumFractionDigits: 1 });
const seconds = (value) => `${value?.toLocaleString()} s`;
const number = (title, cell) => ({ title, class: "number", cell });

function Corrections({ corrections: { days, transcripts, translations } }) {
  const { labels, values } = byDay(days);
  const series = [
    { name: "Transcripts", values: values((day) => day.transcripts.rate) },
    { name: "Translations", values: values((day) => day.translations.rate), colour: "good" },
  ];
  return html`<${ChartPanel} title="Words that wizards corrected" chart=${{ labels, series, format: share }}
    about="In all, ${share(transcripts.rate)} in transcripts and ${share(translations.rate)} in translations" />`;
}

function Suggestions({ suggestions: { days, offered, taken, rate } }) {
  const { labels, values } = byDay(days);
  const series = [{ name: "Taken", values: values((day) => day.rate) }];
  return html`<${ChartPanel} title="Suggestions taken" chart=${{ labels, series, format: percent, max: 1 }}
    about="${taken.toLocaleString()} of ${offered.toLocaleString()}, which is ${percent(rate)}" />`;
}

function Responses({ responses: { days, histogram, answers, median, slow, wizards } }) {
  const { labels, values } = byDay(days);
  const series = [
    { name: "Median", values: values((day) => day.median) },
    { name: "Nine in ten", values: values((day) => day.slow), colour: "warn" },
  ];
  const bars = answers ? histogram : [];
  const spread = {
    type: "bar",
    x: "Seconds",
    labels: bars.map((_, second) => (second === bars.length - 1 ? `${second}+` : `${second}–${second + 1}`)),
    series: [{ name: "Answers", values: bars }],
  };
  const columns = [
    { title: "Wizard", cell: (row) => row.wizard },
    number("Answers", (row) => row.answers.toLocaleString()),
    number("Median", (row) => seconds(row.median)),
    number("Nine in ten", (row) => seconds(row.slow)),
  ];
  return html`<${ChartPanel} title="Wizards' response times" chart=${{ labels, series, format: seconds }}
      about="A median of ${seconds(median)}, and nine in ten within ${seconds(slow)}" />
    <${ChartPanel} title="How long callers waited" chart=${spread} about="From the end of their speech, for ${count(answers, "answer")}" />
    ${answers > 0 && html`<${Panel} title="Response times by wizard"><${Table} columns=${columns} rows=${wizards} rowKey="wizard" /><//>`}`;
}

function BadAudio({ audio, link }) {
  const columns = [
    {
      title: "Most troubled speakers",
      cell: ({ speaker }) => html`<a href=${link({ speaker, audio: "bad" })}>${speaker}</a>`,
    },
    number("Bad calls", (row) => `${row.bad} of ${row.calls}`),
    ...Object.entries(FAULTS).map(([fault, words]) => number(words, (row) => row[fault])),
  ];
  return html`<${Panel} title="Bad audio" about="${audio.bad.toLocaleString()} of ${count(audio.calls, "call")}">
    <ul class="facts">
      ${Object.entries(FAULTS).map(
        ([fault, words]) => html`<li data-tone=${audio[fault] ? "warn" : null}>
          <strong class="figures">${audio[fault].toLocaleString()}</strong><a href=${link({ audio: fault })}>${words}</a>
        </li>`,
      )}
    </ul>
    ${audio.speakers.length > 0 && html`<${Table} columns=${columns} rows=${audio.speakers} rowKey="speaker" />`}
  <//>`;
}

export function Quality({ corrections, suggestions, responses, audio, link }) {
  return html`<div class="panels">
    <${Corrections} corrections=${corrections} />
    <${Suggestions} suggestions=${suggestions} />
    <${Responses} responses=${responses} />
    <${BadAudio} audio=${audio} link=${link} />
  </div>`;
}
