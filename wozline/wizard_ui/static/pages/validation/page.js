import { html, useState } from "/web/ui.js";
import {
  Button,
  Dialog,
  Empty,
  Field,
  Form,
  Notice,
  Page,
  Tabs,
  useResource,
} from "../../components/index.js";
import { api, session } from "../../shell/session.js";
import { Blind } from "./Blind.js";
import { Checks } from "./Checks.js";
import { Judging } from "./Judging.js";
import { Report } from "./Report.js";

const ABOUT = "A sample is judged sentence by sentence, and transcribed again by someone who sees no text.";

function SampleReport({ sample }) {
  const { data, error } = useResource(() => api("GET", `/samples/${sample}`));
  return error ? html`<${Notice} tone="bad">${error}<//>` : data && html`<${Report} report=${data} />`;
}

const VIEWS = {
  report: ["Report", SampleReport],
  judge: ["Judge", Judging],
  blind: ["Transcribe again", Blind],
  checks: ["Automatic checks", Checks],
};

function Drawing({ seed, onDrawn, onClose }) {
  const draw = (typed) =>
    api("POST", "/samples", { seed: Number(typed.seed), words: Number(typed.words) }).then(onDrawn);
  return html`<${Dialog} title="Draw a sample" onClose=${onClose}>
    <${Form} onSubmit=${draw}>
      <${Field} label="Words" name="words" type="number" min="10" max="20000" required defaultValue="500"
        hint="A tenth from short dialogs, three from medium ones and six from long ones." />
      <${Field} label="Seed" name="seed" type="number" min="0" max="2147483647" required defaultValue=${seed}
        hint="The same corpus and seed give the same sample." />
      <${Button} type="submit" tone="accent">Draw<//>
    <//>
  <//>`;
}

export default function Validation({ path: [place, chosen] }) {
  const { data: samples, error, reload } = useResource(() => api("GET", "/samples"));
  const [drawing, setDrawing] = useState(false);
  const view = Object.hasOwn(VIEWS, place) ? place : "report";
  const sample = Number(chosen) || samples?.[0];
  const placeOf = (name, number = sample) => (number ? `${name}/${number}` : name);
  const isAdmin = session.value.user.role === "admin";

  function drawn(number) {
    setDrawing(false);
    reload();
    location.hash = `#/validation/${placeOf("report", number)}`;
  }

  const actions = html`
    ${
      samples?.length > 1 &&
      html`<select class="control" aria-label="Sample" value=${sample} onChange=${(event) => (location.hash = `#/validation/${placeOf(view, event.target.value)}`)}>
        ${samples.map((number) => html`<option value=${number}>Sample ${number}</option>`)}
      </select>`
    }
    ${isAdmin && html`<${Button} icon="plus" onClick=${() => setDrawing(true)}>Draw a sample<//>`}`;
  const tabs = Object.entries(VIEWS).map(([name, [title]]) => [placeOf(name), title]);
  return html`<${Page} title="Validation" about=${ABOUT} actions=${actions} error=${error}>
    <${Tabs} label="Steps of validation" page="validation" tabs=${tabs} current=${placeOf(view)} />
    ${
      sample || view === "checks"
        ? html`<${VIEWS[view][1]} key=${sample} sample=${sample} />`
        : samples &&
          html`<${Empty} icon="clipboard-check" title="No sample has been drawn yet"><p>An admin draws one from the reviewed turns.</p><//>`
    }
    ${drawing && html`<${Drawing} seed=${(samples?.length ?? 0) + 1} onDrawn=${drawn} onClose=${() => setDrawing(false)} />`}
  <//>`;
}
