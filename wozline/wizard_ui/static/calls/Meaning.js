import { html } from "/web/ui.js";
import { Badge, percent } from "../components/index.js";

const OTHER = "other";
const INFORM = "inform"; // an answer that only gives values, which its concepts show

export function Concept({ name, value, text, replaced }) {
  return html`<span class="concept" data-replaced=${replaced || null} title=${text}><span class="muted">${name.replaceAll("_", " ")}</span> ${value ?? text}</span>`;
}

/** What the station understood of the words that it heard. */
export function Meaning({ turn }) {
  const { type, confidence, concepts, answer } = turn.hypothesis.value?.meaning ?? {};
  if (!type || !turn.heard) return null;
  const label = [answer, type].find((name) => name && name !== INFORM && name !== OTHER);
  return html`<div class="meaning" role="group" aria-label="Meaning of turn ${turn.number}">
    ${label && html`<${Badge} tone="accent">${label} <span class="figures">${percent(confidence)}</span><//>`}
    ${!label && !concepts.length && html`<${Badge}>${OTHER}<//>`}
    ${concepts.map((concept) => html`<${Concept} ...${concept} />`)}
    ${turn.wording !== turn.heard && html`<em class="muted">as first heard</em>`}
  </div>`;
}
