import { html, useLayoutEffect } from "/web/ui.js";
import { api } from "../shell/session.js";
import { ActionButton } from "./chords.js";
import { punctuate, replaceAll, runsOf, SHORTCUTS } from "./markup.js";

/** `field` is a ref to the textarea. */
export function markupActions(field, language) {
  async function spellOut() {
    const text = field.current.value;
    const { spelled } = await api("POST", "/desk/previews", { language, texts: { [language]: text } });
    if (spelled && spelled !== text && field.current.value === text) replaceAll(field.current, spelled);
  }
  return [
    ...SHORTCUTS.map(({ edit, ...action }) => ({ ...action, run: () => edit(field.current) })),
    { label: "Spell out the numbers", text: "Digits", run: spellOut },
  ].map((action, index) => ({ ...action, key: `Alt+${index + 1}` }));
}

/** Columns count characters, and JavaScript counts their halves. */
const offsetOf = (text, column) => [...text].slice(0, column - 1).join("").length;

/** Lies under the textarea, where it colours the patterns and gives the field its height. */
function Backdrop({ text, fault }) {
  const faulty = fault ? offsetOf(text, fault.column) : -1;
  let reached = 0;
  const runs = runsOf(text).map((run) => {
    const side = reached === faulty ? "fault" : run.side;
    reached += run.text.length;
    return html`<span data-side=${side}>${run.text}</span>`;
  });
  return html`<div aria-hidden="true">${runs}${"\u200b"}</div>`;
}

function Advice({ preview: { fault, slips = [], unknown = [], spelled }, text }) {
  if (fault) return html`<p class="markup-fault" role="alert">Column ${fault.column}: ${fault.cause}</p>`;
  const digits = spelled && /\d/.test(text) && unknown.some((word) => /^\d/.test(word));
  return html`
    ${digits && html`<p class="markup-slip">Digits are left in the acoustic transcript. Alt+7 spells them out.</p>`}
    ${slips.map((slip) => html`<p class="markup-slip">There is ${slip}</p>`)}
    ${unknown.length > 0 && html`<p class="markup-unknown muted small clip" title=${unknown.join(", ")}>Not in the lexicon yet: ${unknown.join(", ")}</p>`}`;
}

export function MarkupField({ field, text, language, preview, focused, onInput, ...rest }) {
  useLayoutEffect(() => {
    if (!focused) return;
    field.current.focus();
    field.current.setSelectionRange(text.length, text.length);
  }, []);
  return html`<div class="markup">
    <div class="growing markup-field">
      <${Backdrop} text=${text} fault=${preview.fault} />
      <textarea ref=${field} aria-label="Transcript" lang=${language} rows="1" maxlength="10000" value=${text}
        aria-invalid=${Boolean(preview.fault)} onBeforeInput=${punctuate}
        onInput=${(event) => onInput(event.target.value)} ...${rest} />
    </div>
    <div class="row toolbar">
      <span class="muted">Alt +</span>
      ${markupActions(field, language).map((action, index) => html`<${ActionButton} action=${action} hotkey=${String(index + 1)} tabindex="-1" />`)}
    </div>
    <dl class="dual" data-outdated=${Boolean(preview.fault)}>
      <dt class="eyebrow">For translation</dt><dd lang=${language}>${preview.written}</dd>
      <dt class="eyebrow">Acoustic</dt><dd lang=${language}>${preview.acoustic}</dd>
    </dl>
    <${Advice} preview=${preview} text=${text} />
  </div>`;
}
