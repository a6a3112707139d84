// What the automaton made of the caller's request.
import { html } from "/web/ui.js";
import { Badge } from "../components/index.js";
import { Concept } from "./Meaning.js";

const TONES = { success: "good", partial: "warn", failure: "bad" };

/** For a wizard who listens in, or takes over. */
export function RequestSoFar({ call }) {
  const request = call.request.value;
  if (!request?.type || request.status !== "open") return null;
  return html`<div class="understood" role="group" aria-label="The automaton's notes">
    <span class="muted">The automaton noted</span>
    <${Badge} tone="accent">${[request.type, request.form].filter(Boolean).join(": ")}<//>
    ${Object.entries(request.values).map(([name, value]) => html`<${Concept} name=${name} value=${value} />`)}
  </div>`;
}

/** Its score against the scenario, which a stored call has. */
export function Verdict({ verdict, score }) {
  if (!verdict) return null;
  const parts = { task: score.task, ...score.slots, answered: score.answered };
  return html`<div class="understood" role="group" aria-label="Automatic score">
    <span class="muted">Automatic score</span>
    <${Badge} tone=${TONES[verdict]}>${verdict}<//>
    ${Object.entries(parts).map(([name, right]) => html`<${Concept} name=${name} value=${right ? "yes" : "no"} />`)}
  </div>`;
}
