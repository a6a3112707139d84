import { html, Icon, useState } from "/web/ui.js";
import { attempt, Button, Key, languageName, leaveField, Notice, percent } from "../components/index.js";
import { session } from "../shell/session.js";
import { NOTE } from "./turn.js";

const DOUBTFUL_WORD = 0.6;
const bare = (word) => word.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The text with its doubtful words marked. It lies under the textarea, and gives it its height. */
function Underlay({ text, doubtful }) {
  const marked = new Set(doubtful.map(bare).filter(Boolean));
  const pieces = text
    .split(/(\s+)/)
    .map((word) => (marked.has(bare(word)) ? html`<mark>${word}</mark>` : word));
  return html`<div class="underlay" aria-hidden="true">${marked.size ? pieces : text}${" "}</div>`;
}

function Offers({ offers, chosen, onPick }) {
  return html`<div class="offers" role="group" aria-label="Alternatives">
    ${offers.map(
      (offer, place) => html`<button type="button" tabindex="-1" aria-current=${place === chosen}
        title=${offer.engine} onClick=${() => onPick(offer)}>
        <span class="grow">${offer.text}</span>
        ${place === chosen + 1 && html`<${Key} name="↓" />`}
        ${place === chosen && html`<${Key} name="Enter" />`}
        <span class="muted small figures">${percent(offer.confidence)}</span>
      </button>`,
    )}
  </div>`;
}

function Conflict({ turn, field }) {
  const { author, text } = turn.saved(field);
  return html`<${Notice}>
    <p><strong>${author} saved another text:</strong> ${text}</p>
    <div class="row">
      <${Button} onClick=${() => attempt(() => turn.overrule(field))}>Keep mine<//>
      <${Button} onClick=${() => turn.drafts.set(field)}>Use theirs<//>
    </div>
  <//>`;
}

function Standing({ turn, field, offer }) {
  const saved = turn.saved(field);
  if (turn.isDirty(field)) return html`<span class="standing" data-tone="accent">unsaved</span>`;
  if (field === NOTE) return null;
  if (saved.outdated && saved.version) return html`<span class="standing" data-tone="warn">outdated</span>`;
  if (saved.version) {
    const label = `Validated by ${saved.author}`;
    return html`<span class="standing" data-tone="good" role="img" aria-label=${label} title=${label}>
      <${Icon} name="check" />
    </span>`;
  }
  if (!offer) return null;
  const doubtful = offer.confidence < session.peek().study.doubtful;
  return html`<span class="standing figures" data-tone=${doubtful ? "warn" : null} title=${offer.engine}>
    ${doubtful ? "doubtful" : percent(offer.confidence)}
  </span>`;
}

/** A transcript, a translation or a note. It reads as plain text, and is always ready to be typed in. */
export function TextField({ turn, field, selected, placeholder }) {
  const [focused, setFocused] = useState(false);
  const [chosen, choose] = useState(-1);
  const isTranscript = field === turn.language;
  const text = turn.shown(field);
  const offers = turn.offers(field);
  const others = offers.filter((offer) => offer.text !== text).slice(0, 4);
  const offer = offers.find((each) => each.text === text);
  const unsure = (offer ?? offers[0])?.words?.filter((word) => word.confidence < DOUBTFUL_WORD);
  const doubtful = turn.saved(field).version
    ? []
    : (unsure?.map((word) => word.text) ?? offer?.unknown ?? []);
  const name =
    field === NOTE ? "Note" : `${languageName(field)} ${isTranscript ? "transcript" : "translation"}`;

  function pick({ text: picked }) {
    turn.type(field, picked);
    choose(-1);
  }
  function onKeyDown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step && others.length) choose(Math.max(-1, Math.min(others.length - 1, chosen + step)));
    else if (event.key === "Enter" && others[chosen]) pick(others[chosen]);
    else if (event.key === "Enter") {
      if (event.repeat) return event.preventDefault();
      attempt(() => turn.save(field));
      if (!turn.isStale(field)) leaveField();
    } else if (event.key === "Escape") {
      if (event.shiftKey) turn.drafts.set(field);
      leaveField();
    } else return;
    event.preventDefault();
  }
  function onFocus() {
    setFocused(true);
    // An untouched draft keeps a late hypothesis from changing the words under the cursor.
    if (isTranscript && text) turn.type(field, text);
  }
  function onBlur() {
    setFocused(false);
    choose(-1);
    if (!turn.isDirty(field)) turn.drafts.set(field);
  }

  return html`<div class="text-field" data-kind=${field === NOTE ? NOTE : isTranscript ? "transcript" : "translation"}
    data-lags=${turn.lags(field) || null}>
    <span class="tag eyebrow" aria-hidden="true">${field === NOTE ? html`<${Icon} name="sticky-note" />` : field}</span>
    <div class="writing">
      <${Underlay} text=${text} doubtful=${doubtful} />
      <textarea rows="1" name=${field} lang=${field === NOTE ? null : field} dir="auto" spellcheck=${false}
        readonly=${field !== NOTE && !turn.editable} maxlength="2000" aria-label="${name} of turn ${turn.number}" tabindex=${selected ? 0 : -1} value=${text}
        placeholder=${placeholder} onInput=${(event) => pick({ text: event.target.value })}
        onKeyDown=${onKeyDown} onFocus=${onFocus} onBlur=${onBlur} />
    </div>
    <${Standing} turn=${turn} field=${field} offer=${offer} />
    ${focused && others.length > 0 && html`<${Offers} offers=${others} chosen=${chosen} onPick=${pick} />`}
    ${turn.isStale(field) && html`<${Conflict} turn=${turn} field=${field} />`}
  </div>`;
}
