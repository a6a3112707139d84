import { clock, html, Icon, useComputed, useEffect, useRef } from "/web/ui.js";
import { attempt, Button, playSound, sounding, useKeys, useSettled } from "../components/index.js";
import { api, session } from "../shell/session.js";
import { Meaning } from "./Meaning.js";
import { TextField } from "./TextField.js";
import { NOTE } from "./turn.js";

function Actions({ turn, gloss, card }) {
  const replay = () => attempt(() => playSound(turn.path, () => api("GET", `${turn.path}/audio`)));
  const flag = () => attempt(() => turn.toggleFlag());
  const validate = () => attempt(() => turn.save(gloss));
  function edit(field) {
    const area = card.current.querySelector(`[name="${field}"]`);
    area.focus();
    area.setSelectionRange(area.value.length, area.value.length);
  }
  const note = () => edit(NOTE);
  const flagged = Boolean(turn.stored.value?.flagged);
  useKeys({ Enter: () => edit(turn.language), "=": validate, ",": replay, "!": flag, ";": note });
  return html`<div class="actions">
    <${Button} quiet icon="check-check" hotkey="=" onClick=${validate}>Validate<//>
    <${Button} quiet icon=${sounding.value === turn.path ? "square" : "play"} hotkey="," onClick=${replay}>Replay<//>
    <${Button} quiet icon="flag" hotkey="!" aria-pressed=${flagged} onClick=${flag}>Flag<//>
    <${Button} quiet icon="sticky-note" hotkey=";" onClick=${note}>Note<//>
    <span class="grow" />
    <${Button} quiet hotkey="Enter" onClick=${() => edit(turn.language)}>Edit<//>
  </div>`;
}

/** `everyLanguage` shows all of the study's translations, and not only the wizard's own. */
export function TurnCard({ call, turn, everyLanguage }) {
  const { study } = session.peek();
  const card = useRef();
  const selected = useComputed(() => call.selected.value === turn).value;
  const isReply = turn.track === "station";
  const wanted = [isReply ? study.language : study.wizard_language, ...(isReply ? [] : study.translate_to)];
  const languages = [...new Set(wanted)].filter((code) => code !== turn.language);
  const translations = everyLanguage ? languages : languages.slice(0, 1);

  const wording = useSettled(turn.wording, 300);
  useEffect(() => {
    const untranslated = selected && wording && !turn.shown(translations[0]);
    if (isReply || !(turn.isDirty(turn.language) || untranslated)) return;
    for (const language of translations) attempt(() => turn.translate(language));
  }, [wording]);
  useEffect(() => {
    if (selected) card.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);

  if (turn.end.value === null) {
    return html`<li class="turn speaking">
      <time>${clock(turn.at)}</time>
      <p class="card" lang=${turn.language}>${turn.partial}<span class="dots" role="img" aria-label="Speaking" /></p>
    </li>`;
  }
  const select = () => (call.selected.value = turn);
  const pending = turn.postponed.value ? "The recogniser is away. Type what you heard" : "Recognising…";
  const waiting = turn.hypothesis.value ? "No words were recognised" : turn.partial.value || pending;
  const field = (name, placeholder) =>
    html`<${TextField} key=${name} turn=${turn} field=${name} selected=${selected} placeholder=${placeholder} />`;
  return html`<li class="turn" ref=${card} data-track=${turn.track} aria-current=${selected}>
    <time>
      ${clock(turn.at)}
      ${turn.stored.value?.flagged && html`<span role="img" aria-label="Flagged"><${Icon} name="flag" /></span>`}
    </time>
    <div class="card" onFocusIn=${select} onClick=${select}>
      ${field(turn.language, waiting)}
      ${translations.map((language) => field(language, turn.wording && "No translation yet"))}
      <${Meaning} turn=${turn} />
      ${(selected || turn.shown(NOTE)) && field(NOTE, "A note on this turn")}
      ${selected && html`<${Actions} turn=${turn} gloss=${translations[0] ?? turn.language} card=${card} />`}
    </div>
  </li>`;
}
