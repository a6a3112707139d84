import { html } from "/web/ui.js";
import { Button, Dialog, languageName } from "../../components/index.js";
import { freshDraft, LABELS, overtaken, rebased } from "./draft.js";
import { describeMeaning } from "./LabelEditor.js";

const contentOf = (draft, part) =>
  part === LABELS ? draft.labels && describeMeaning(draft.labels.meaning) : draft.texts[part];

/** Marks the words that the other text lacks. */
function Version({ title, text, other }) {
  const shared = new Set((other ?? "").split(/\s+/));
  return html`<div><h4 class="eyebrow">${title}</h4>
    <p>${(text ?? "").split(/(\s+)/).map((word) => (shared.has(word) || !word.trim() ? word : html`<mark>${word}</mark>`))}</p>
  </div>`;
}

export function Conflict({ bench }) {
  const [theirs, draft] = [bench.conflict.value, bench.draft.value];
  const parts = overtaken(draft, theirs);
  const close = () => (bench.conflict.value = null);
  const touched = parts.filter((part) => part === theirs.language || draft.checked[part]);
  function settle(mine) {
    bench.edit(rebased(draft, theirs, mine));
    close();
  }
  return html`<${Dialog} wide title="Someone else has saved this turn" onClose=${close}>
    <p class="muted">Yours is not saved yet. Choose the text to go on with, then save. Theirs stays in the history.</p>
    ${parts.map((part) => {
      const [mine, other] = [draft, freshDraft(theirs)].map((one) => contentOf(one, part));
      const { author } = (part === LABELS ? theirs.labels : theirs.texts[part]) ?? {};
      return html`<h3>${part === LABELS ? "Labels" : languageName(part)}</h3>
        <div class="desk-versions">
          <${Version} title="Yours" text=${mine} other=${other} />
          <${Version} title="Saved by ${author}" text=${other} other=${mine} />
        </div>`;
    })}
    <div class="row end">
      <${Button} onClick=${() => settle(touched)}>Go on with mine<//>
      <${Button} onClick=${() => settle([])}>Take theirs<//>
    </div>
  <//>`;
}
