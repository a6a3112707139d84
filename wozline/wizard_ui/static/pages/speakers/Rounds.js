import { html, useState } from "/web/ui.js";
import {
  Badge,
  Button,
  Dialog,
  dateTime,
  Empty,
  Field,
  Form,
  Page,
  Table,
  useResource,
} from "../../components/index.js";
import { api } from "../../shell/session.js";
import { PilotMark } from "./PilotMark.js";

const ABOUT = "A call belongs to the round that is open. Pilot calls stay out of releases and training.";

export function Rounds({ tabs }) {
  const { data, error, reload } = useResource(() => api("GET", "/rounds"));
  const [starting, setStarting] = useState(false);
  async function start({ name, pilot }) {
    await api("POST", "/rounds", { name, pilot: Boolean(pilot) });
    setStarting(false);
    reload();
  }
  const figure = (title, value) => ({
    title,
    class: "number",
    cell: (round) => value(round).toLocaleString(),
  });
  const columns = [
    {
      title: "Round",
      class: "wide",
      cell: (round) =>
        html`<span class="row"><strong>${round.name}</strong>${round === data.at(-1) && html`<${Badge} tone="good">open<//>`}</span>`,
    },
    { title: "Started", cell: (round) => dateTime(round.started_at) },
    figure("Speakers", (round) => round.speakers),
    figure("Calls", (round) => round.calls),
    figure("Minutes", (round) => Math.round(round.seconds / 60)),
    figure("Pilot calls", (round) => round.pilot_calls),
    {
      title: "Pilot",
      cell: (round) => html`<${PilotMark} subject=${round.name} pilot=${round.pilot} onChange=${reload} />`,
    },
  ];
  const actions = html`<${Button} tone="accent" icon="plus" onClick=${() => setStarting(true)}>Start a round<//>`;
  return html`<${Page} title="Rounds" about=${ABOUT} actions=${actions} error=${error}>
    ${tabs}
    ${data?.length > 0 && html`<${Table} columns=${columns} rows=${data} rowKey="name" />`}
    ${data?.length === 0 && html`<${Empty} icon="flag" title="No rounds yet"><p>Start a pilot round before your own test calls.</p><//>`}
    ${
      starting &&
      html`<${Dialog} title="Start a round" onClose=${() => setStarting(false)}>
        <${Form} onSubmit=${start}>
          <${Field} label="Name" name="name" required maxlength="60" autocomplete="off" />
          <label class="row"><input type="checkbox" name="pilot" />Its calls are pilot calls</label>
          <${Button} type="submit" tone="accent">Start now<//>
        <//>
      <//>`
    }
  <//>`;
}
