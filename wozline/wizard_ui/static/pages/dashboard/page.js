import { html, Icon, useState } from "/web/ui.js";
import { Counting } from "../../calls/Counting.js";
import { Page, Tabs, useEvery, useResource } from "../../components/index.js";
import { api, session } from "../../shell/session.js";
import { Coverage } from "./Coverage.js";
import { Progress } from "./Progress.js";
import { Quality } from "./Quality.js";
import { Usability } from "./Usability.js";

const FRESH_MILLISECONDS = 60_000;
/** Each with the parts of /api/dashboard that it shows. */
const VIEWS = [
  ["", "Progress", Progress, ["amounts", "overnight"]],
  ["coverage", "Coverage", Coverage, ["subtasks", "vocabulary"]],
  ["quality", "Quality", Quality, ["corrections", "suggestions", "responses", "audio"]],
  ["usability", "Usability", Usability, ["usability"]],
];

async function load(parts, scope) {
  const query = new URLSearchParams(scope);
  const figures = await Promise.all(parts.map((part) => api("GET", `/dashboard/${part}?${query}`)));
  return Object.fromEntries(parts.map((part, place) => [part, figures[place]]));
}

function Scope({ scope, rounds, onChange }) {
  const change = (changes) => onChange({ ...scope, ...changes });
  return html`<label class="row">
      <input type="checkbox" checked=${scope.pilot} onChange=${({ target }) => change({ pilot: target.checked })} />
      Count pilot calls
    </label>
    ${
      rounds?.length > 0 &&
      html`<select class="control" aria-label="Round" value=${scope.round} onChange=${({ target }) => change({ round: target.value })}>
        <option value="">All rounds</option>
        ${rounds.map((name) => html`<option value=${name}>${name}</option>`)}
      </select>`
    }`;
}

export default function Dashboard({ path: [asked] }) {
  const [place, , View, parts] = VIEWS.find(([name]) => name === asked) ?? VIEWS[0];
  const [scope, setScope] = useState({ round: "", pilot: false });
  const state = useResource(() => api("GET", "/dashboard"), [place, scope]);
  const { rounds, uncounted } = state.data ?? {};
  // While calls are being counted, the figures are read once at the start and once at the end.
  const { data, error } = useResource(
    async () => state.data && { place, figures: await load(parts, scope) },
    [uncounted ? `${place} ${JSON.stringify(scope)}` : state.data],
  );
  useEvery(FRESH_MILLISECONDS, () => document.hidden || state.reload());
  /** To the list of the calls that a figure counts. */
  function link(filter) {
    const within = scope.round ? { round: scope.round } : scope.pilot ? {} : { kind: "real" };
    return `#/calls/?${new URLSearchParams({ ...within, ...filter })}`;
  }
  const actions = html`<${Scope} scope=${scope} rounds=${rounds} onChange=${setScope} />
    ${
      session.peek().user.role === "admin" &&
      html`<a class="button" href="/api/completion" download><${Icon} name="download" />Completion list</a>`
    }`;
  return html`<div class="dashboard"><${Page} title="Dashboard" actions=${actions} error=${state.error ?? error}>
    <${Tabs} label="Dashboard" page="dashboard" tabs=${VIEWS} current=${place} />
    <${Counting} answer=${state.data} onAskAgain=${state.reload} />
    ${data?.place === place && html`<${View} ...${data.figures} link=${link} />`}
  <//></div>`;
}
