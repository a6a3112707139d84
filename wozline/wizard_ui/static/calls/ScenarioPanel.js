import { html } from "/web/ui.js";
import { attempt, Badge, Button, useKeys, useResource } from "../components/index.js";
import { api } from "../shell/session.js";

const OUTCOMES = [
  { outcome: "success", title: "Success", tone: "good", key: "$" },
  { outcome: "partial", title: "Partial", tone: "warn", key: "%" },
  { outcome: "failure", title: "Failure", tone: "bad", key: "&" },
];
const RETRY = 500; // milliseconds

/** A live call is told here before its journal reaches the disk, and for a moment has no scenario there. */
async function load(call, tries = 6) {
  try {
    return await api("GET", `/calls/${call.id}/scenario`);
  } catch (error) {
    if (error.status !== 404 || !tries) throw error;
    await new Promise((resolve) => setTimeout(resolve, RETRY));
    return load(call, tries - 1);
  }
}

function Panel({ call }) {
  const { data: scenario, reload } = useResource(() => load(call), [call]);
  const mark = (outcome) => attempt(() => api("PUT", `/calls/${call.id}/outcome`, { outcome }).then(reload));
  useKeys(Object.fromEntries(OUTCOMES.map(({ outcome, key }) => [key, () => mark(outcome)])));
  if (!scenario) return null;
  return html`<details class="scenario" open>
    <summary>
      Scenario ${scenario.position} of ${scenario.speaker_id}
      <span class="muted"> · ${scenario.task}, ${scenario.subtask} </span><${Badge}>${scenario.condition}<//>
    </summary>
    <div class="row">
      ${scenario.condition !== "read" && html`<img src="/api/scenarios/${scenario.id}/card" alt="The caller's card" />`}
      <div class="grow stack">
        <p lang=${call.language}>${scenario.text}</p>
        <div class="row" role="group" aria-label="Outcome">
          ${OUTCOMES.map(({ outcome, title, tone, key }) => {
            const marked = outcome === scenario.outcome;
            return html`<${Button} aria-pressed=${marked} hotkey=${key} tone=${marked ? tone : null}
              onClick=${() => mark(marked ? null : outcome)}>${title}<//>`;
          })}
        </div>
      </div>
    </div>
  </details>`;
}

/** What the caller was asked to do, and how it went. A guest's call has neither. */
export function ScenarioPanel({ call }) {
  return call.scenario.value && html`<${Panel} call=${call} />`;
}
