import { html, useLayoutEffect, useRef } from "/web/ui.js";
import { attempt, Button, languageName } from "../../components/index.js";
import { api } from "../../shell/session.js";
import { replaceAll } from "../../transcribing/markup.js";
import { Checked, Provenance } from "./Provenance.js";

function Sentences({ pairs, source, target }) {
  const missing = html`<span class="markup-slip">nothing</span>`;
  return html`<table class="desk-pairs" aria-label="${languageName(target)} by sentence"><tbody>
    ${pairs.map(([said, translated]) => html`<tr><td class="muted" lang=${source}>${said || missing}</td><td lang=${target}>${translated || missing}</td></tr>`)}
  </tbody></table>`;
}

export function Translation({ bench, language, preview }) {
  const field = useRef();
  const [turn, draft, name] = [bench.turn.value, bench.draft.value, languageName(language)];
  const [stored, text] = [turn.texts[language], draft.texts[language] ?? ""];
  const pairs = preview.pairs?.[language] ?? [];
  const reworded = preview.written !== turn.preview.written;
  const isJob = bench.job.value === language;

  useLayoutEffect(() => {
    if (!isJob) return;
    field.current.focus();
    field.current.setSelectionRange(text.length, text.length);
  }, []);

  async function translateAgain() {
    const [best] = await api("POST", "/translations", {
      text: preview.written,
      source: turn.language,
      target: language,
    });
    if (!best) throw new Error(`No engine translates this into ${name} yet.`);
    if (field.current) replaceAll(field.current, best.text);
  }

  return html`<section class="desk-part" aria-label="Translation into ${name}">
    <div class="row">
      <h2>${name}</h2>
      <${Provenance} ...${stored} stale=${(stored.stale || reworded) && !draft.checked[language]} />
      <span class="grow" />
      <${Button} quiet icon="sparkles" label="Translate into ${name} again" disabled=${!preview.written} onClick=${() => attempt(translateAgain)} />
      <${Checked} bench=${bench} part=${language} name=${name} />
    </div>
    <div class="growing">
      <div aria-hidden="true">${text}${"\u200b"}</div>
      <textarea ref=${field} aria-label=${name} lang=${language} rows="1" maxlength="10000" value=${text}
        readOnly=${bench.locked.value} onInput=${(event) => bench.write(language, event.target.value)} />
    </div>
    ${text && pairs.length > (isJob ? 0 : 1) && html`<${Sentences} pairs=${pairs} source=${turn.language} target=${language} />`}
  </section>`;
}
