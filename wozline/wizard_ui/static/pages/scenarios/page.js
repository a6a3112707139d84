import { html, useState } from "/web/ui.js";
import { Button, Notice, Page, useResource } from "../../components/index.js";
import { api, session } from "../../shell/session.js";

const ABOUT =
  "A sample of each subtask in scenarios.toml, and how often speakers were dealt it and finished it.";

function Printing({ speakers, sheets_at_once: size }) {
  const [offset, setOffset] = useState(0);
  const offsets = Array.from({ length: Math.ceil(speakers / size) }, (_, batch) => batch * size);
  return html`
    <select class="control sheet-range" aria-label="Whose sheets" onChange=${(event) => setOffset(event.target.value)}>
      ${offsets.map((first) => html`<option value=${first}>Speakers ${first + 1} to ${Math.min(first + size, speakers)}</option>`)}
    </select>
    <a class="button" data-tone="accent" target="_blank" href="/api/sheets?offset=${offset}">Open sheets to print</a>`;
}

function Subtask({ task, subtask, text, dealt, finished, seed }) {
  return html`<li class="card stack">
    ${task !== "read" && html`<img src="/api/subtasks/${task}/${subtask}/card?seed=${seed}" alt="" />`}
    <h2>${task} <span class="muted">· ${subtask}</span></h2>
    <p class="grow" lang=${session.peek().study.language}>${text}</p>
    <p class="muted figures">${dealt} dealt, ${finished} finished</p>
  </li>`;
}

export default function Scenarios() {
  const [seed, setSeed] = useState(0);
  const { data, error } = useResource(
    async () => ({ seed, ...(await api("GET", `/subtasks?seed=${seed}`)) }),
    [seed],
  );
  const prints = data?.speakers > 0 && session.peek().user.role === "admin";
  const actions = html`
    <${Button} icon="repeat" onClick=${() => setSeed(seed + 1)}>Other samples<//>
    ${prints && html`<${Printing} ...${data} />`}`;
  return html`<${Page} title="Scenarios" about=${ABOUT} actions=${actions} error=${error}>
    ${prints && data.warning && html`<${Notice}>${data.warning}<//>`}
    <ul class="subtasks">${data?.subtasks.map((subtask) => html`<${Subtask} ...${subtask} seed=${data.seed} />`)}</ul>
  <//>`;
}
