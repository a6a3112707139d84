import { html } from "/web/ui.js";
import { count } from "../../components/index.js";
import { ChartPanel } from "./Chart.js";

function Subtasks({ subtasks }) {
  const series = [
    { name: "Finished", values: subtasks.map((kind) => kind.finished) },
    { name: "Still open", values: subtasks.map((kind) => kind.dealt - kind.finished), colour: "line-strong" },
  ];
  const labels = subtasks.map(({ task, subtask }) => `${task}: ${subtask}`);
  const covered = subtasks.filter((kind) => kind.finished).length;
  return html`<${ChartPanel} wide title="Scenario coverage" chart=${{ type: "bar", labels, series, x: "Subtask", whole: true }}
    about="${covered} of ${count(subtasks.length, "subtask")} have a finished scenario" />`;
}

function Vocabulary({ vocabulary: { growth, different, words, new_per_thousand: fresh } }) {
  const points = words ? growth : [];
  const series = [{ name: "Different words", values: points.map(([, known]) => known) }];
  return html`<${ChartPanel} wide title="Vocabulary growth" chart=${{ labels: points.map(([running]) => running), series, x: "Words spoken" }}
    about="${different.toLocaleString()} different words in ${words.toLocaleString()}. Lately, ${fresh} new ones in a thousand" />`;
}

export function Coverage({ subtasks, vocabulary }) {
  return html`<div class="panels"><${Subtasks} subtasks=${subtasks} /><${Vocabulary} vocabulary=${vocabulary} /></div>`;
}
