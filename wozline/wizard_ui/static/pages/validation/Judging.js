import { html, useLayoutEffect, useState } from "/web/ui.js";
import {
  attempt,
  Badge,
  Button,
  Empty,
  Key,
  keepFocus,
  languageName,
  leaveField,
  Notice,
  useKeys,
  useResource,
} from "../../components/index.js";
import { api } from "../../shell/session.js";
import { DialogLines } from "../../transcribing/DialogLines.js";
import { Guidelines } from "../../transcribing/Guidelines.js";
import { Listen, listenTo } from "../../transcribing/Listen.js";

const FAULTS = [
  ["misalignment", "Misaligned", "The two are not each other's sentence."],
  ["naturalness", "Unnatural", "No native speaker would say this here."],
  ["syntax", "Syntax", "The translation is not grammatical."],
  ["meaning", "Meaning", "Something is lost, added or changed."],
];

function Sentence({ pair, onJudged, onStep }) {
  const [faults, setFaults] = useState(pair.faults);
  const { data: lines = [] } = useResource(() => api("GET", `/judgements/${pair.id}/dialog`));
  const toggle = (fault) =>
    setFaults((old) => (old.includes(fault) ? old.filter((one) => one !== fault) : [...old, fault]));
  const judge = () =>
    attempt(() => api("PUT", `/judgements/${pair.id}`, { faults }).then(() => onJudged(faults)));
  useKeys({
    ...Object.fromEntries(FAULTS.map(([fault], index) => [index + 1, () => toggle(fault)])),
    Enter: judge,
    " ": () => listenTo(pair.turn),
    ArrowLeft: () => onStep(-1),
    ArrowRight: () => onStep(1),
  });
  const nothing = html`<span class="muted">nothing</span>`;
  return html`<div class="validation-judging" onMouseDown=${keepFocus}>
    <aside class="card"><${DialogLines} lines=${lines} number=${pair.turn.number} /></aside>
    <section class="card validation-card stack" aria-label="The sentence">
      <div class="row">
        <${Listen} turn=${pair.turn} /><${Key} name=" " /><${Badge}>${pair.band} dialog<//>
        ${pair.judge && html`<${Badge} tone="good">judged by ${pair.judge}<//>`}
        <span class="grow" /><a href="#/desk/${pair.turn.call}/${pair.turn.number}">Open at the desk</a>
      </div>
      <dl class="dual validation-pair">
        <dt class="eyebrow">${languageName(pair.turn.language)}</dt><dd lang=${pair.turn.language}>${pair.source || nothing}</dd>
        <dt class="eyebrow">${languageName(pair.language)}</dt><dd lang=${pair.language}>${pair.target || nothing}</dd>
      </dl>
      <div class="validation-faults">
        ${FAULTS.map(
          ([fault, title, meaning], index) => html`<div>
            <${Button} tone=${faults.includes(fault) ? "bad" : null} aria-pressed=${faults.includes(fault)}
              hotkey=${String(index + 1)} onClick=${() => toggle(fault)}>${title}<//>
            <p class="muted small">${meaning}</p>
          </div>`,
        )}
      </div>
      <div class="row end">
        <${Button} quiet icon="chevron-left" label="Previous sentence" onClick=${() => onStep(-1)} />
        <${Button} quiet icon="chevron-right" label="Next sentence" onClick=${() => onStep(1)} />
        <${Button} tone="accent" hotkey="Enter" onClick=${judge}>${faults.length > 0 ? "Save these errors" : "No errors"}<//>
      </div>
      <details><summary>The translators' guidelines</summary><${Guidelines} /></details>
    </section>
  </div>`;
}

function Sentences({ sample, loaded }) {
  const [pairs, setPairs] = useState(loaded);
  const [at, setAt] = useState(loaded.findIndex((pair) => !pair.judge));
  useLayoutEffect(leaveField, []); // Enter would otherwise follow the link that led here.
  const done = pairs.filter((pair) => pair.judge).length;

  function judged(faults) {
    const all = pairs.with(at, { ...pairs[at], faults, judge: "you" });
    const later = all.findIndex((pair, index) => index > at && !pair.judge);
    setPairs(all);
    setAt(later < 0 ? all.findIndex((pair) => !pair.judge) : later);
  }

  if (pairs.length === 0)
    return html`<${Empty} icon="languages" title="This sample has no checked translations" />`;
  if (at < 0) {
    return html`<${Empty} icon="check-check" tone="good" title="Every sentence is judged">
      <a href="#/validation/report/${sample}">See the report</a>
      <${Button} onClick=${() => setAt(pairs.length - 1)}>Go through them again<//>
    <//>`;
  }
  return html`<p class="row muted figures">
      <progress aria-label="Judged" value=${done} max=${pairs.length} />Sentence ${at + 1} of ${pairs.length}, ${done} judged
    </p>
    <${Sentence} key=${pairs[at].id} pair=${pairs[at]} onJudged=${judged}
      onStep=${(step) => setAt(Math.min(pairs.length - 1, Math.max(0, at + step)))} />`;
}

export function Judging({ sample }) {
  const { data, error } = useResource(() => api("GET", `/samples/${sample}/judgements`));
  if (error) return html`<${Notice} tone="bad">${error}<//>`;
  return data && html`<${Sentences} sample=${sample} loaded=${data} />`;
}
