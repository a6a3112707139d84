import { html, useMemo } from "/web/ui.js";
import { Badge, Button, languageName } from "../../components/index.js";
import { Guidelines } from "../../transcribing/Guidelines.js";
import { MarkupField } from "../../transcribing/MarkupField.js";
import { replaceAll } from "../../transcribing/markup.js";
import { usePreview } from "../../transcribing/usePreview.js";
import { LABELS } from "./draft.js";
import { LabelEditor } from "./LabelEditor.js";
import { Provenance } from "./Provenance.js";
import { Translation } from "./Translation.js";

function Alternatives({ turn, text, field }) {
  const others = turn.heard.filter((one) => one !== text);
  if (others.length === 0) return null;
  return html`<details class="desk-heard">
    <summary class="muted">What the recogniser heard</summary>
    ${others.map((one) => html`<${Button} quiet lang=${turn.language} onClick=${() => replaceAll(field.current, one)}>${one}<//>`)}
  </details>`;
}

/** The texts of one turn. `field` is a ref for the transcript's textarea. */
export function TurnEditor({ bench, field, choices }) {
  const [turn, { texts, labels, edited }, job] = [bench.turn.value, bench.draft.value, bench.job.value];
  const { language } = turn;
  const first = useMemo(() => (edited ? undefined : turn.preview), []);
  const preview = usePreview({ language, texts, labels }, first);
  const targets = Object.keys(turn.texts).filter((code) => code !== language);
  const hasLabels = choices.types.length > 0 && turn.track === "caller";
  const labelEditor =
    hasLabels && html`<${LabelEditor} bench=${bench} preview=${preview} choices=${choices} />`;
  const isElsewhere = targets.includes(job) || (job === LABELS && hasLabels);
  targets.sort((a, b) => (b === job) - (a === job));

  return html`<div class="desk-texts">
    <div class="card desk-column">
      <section class="desk-part" aria-label="Transcription">
        <div class="row">
          <h2>${languageName(language)}</h2>
          <${Provenance} ...${turn.texts[language]} />
          ${turn.flagged && html`<${Badge} tone="warn" icon="flag">flagged<//>`}
          ${turn.note && html`<span class="muted clip" title=${turn.note}>Note: ${turn.note}</span>`}
        </div>
        <${MarkupField} field=${field} text=${texts[language]} language=${language} preview=${preview} focused=${!isElsewhere}
          placeholder="Leave it empty if nothing is said" readOnly=${bench.locked.value} onInput=${(text) => bench.write(language, text)} />
        <${Alternatives} turn=${turn} text=${texts[language]} field=${field} />
      </section>
      ${job !== LABELS && labelEditor}
    </div>
    <div class="card desk-column">
      ${job === LABELS && labelEditor}
      ${targets.map((code) => html`<${Translation} key=${code} bench=${bench} language=${code} preview=${preview} />`)}
      <details class="desk-part"><summary>Translation guidelines</summary><${Guidelines} /></details>
    </div>
  </div>`;
}
