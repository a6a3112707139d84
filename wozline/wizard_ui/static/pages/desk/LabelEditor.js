import { html, useLayoutEffect, useRef, useState } from "/web/ui.js";
import { attempt, Button } from "../../components/index.js";
import { api } from "../../shell/session.js";
import { turnPath } from "../../transcribing/clips.js";
import { LABELS } from "./draft.js";
import { Checked, Provenance } from "./Provenance.js";

const WORD = /\d+(?:[:.,]\d+)+|[\p{L}\p{N}][\p{L}\p{N}\p{M}-]*(?:['’](?=\p{L}))?|[€$£]/gu;

/** Places count characters, as the server does. */
function wordsOf(text) {
  const place = (index) => [...text.slice(0, index)].length;
  return [...text.matchAll(WORD)].map(({ 0: word, index }) => ({
    word,
    start: place(index),
    end: place(index + word.length),
  }));
}

const overlaps = (one, other) => one.start < other.end && other.start < one.end;
const reveal = (element) => void element?.scrollIntoView({ block: "nearest" });
const options = (names) => names.map((name) => html`<option value=${name}>${name}</option>`);

export function describeMeaning({ type, answer, concepts }) {
  return [answer ?? type, ...concepts.map(({ name, value, text }) => `${name}: ${value ?? text}`)].join(
    " · ",
  );
}

function ConceptRow({ concept, onChange, onRemove }) {
  const typed = (text) =>
    text === String(Number(text)) && Number.isFinite(Number(text)) ? Number(text) : text || null;
  return html`<li class="row">
    <strong>${concept.name}</strong>
    <span class="grow clip muted">${concept.text}</span>
    <input class="control" aria-label="Value of ${concept.name}, ${concept.text}" maxlength="200" value=${concept.value ?? ""}
      onInput=${(event) => onChange({ ...concept, value: typed(event.target.value) })} />
    <${Button} quiet icon="x" label="Remove ${concept.name}, ${concept.text}" onClick=${onRemove} />
  </li>`;
}

/** `choices` are the study's { types, answers, concepts }. */
export function LabelEditor({ bench, preview, choices }) {
  const [turn, { labels, checked }, text] = [bench.turn.value, bench.draft.value, preview.written ?? ""];
  const [picked, pick] = useState(null);
  const select = useRef();
  // Once the transcript has changed, the server carries the labels over to it.
  const meaning = labels?.text === text ? labels.meaning : (labels && preview.meaning) || null;
  const concepts = meaning?.concepts ?? [];
  const label = meaning ? (meaning.answer ?? meaning.type) : "";
  const write = (changes) =>
    bench.write(LABELS, {
      text,
      meaning: { type: "other", confidence: 1, concepts, ...meaning, ...changes },
    });

  useLayoutEffect(() => pick(null), [text]);
  useLayoutEffect(() => {
    if (bench.job.peek() === LABELS) select.current.focus();
  }, []);

  function choose(name) {
    write(choices.answers.includes(name) ? { type: "other", answer: name } : { type: name, answer: null });
  }

  function extend({ start, end }) {
    if (picked?.start === start && picked.end === end) pick(null);
    else if (!picked || overlaps(picked, { start, end })) pick({ start, end });
    else pick({ start: Math.min(start, picked.start), end: Math.max(end, picked.end) });
  }

  async function mark(name) {
    const marked = { name, ...picked, text: [...text].slice(picked.start, picked.end).join("") };
    const all = [...concepts.filter((one) => !overlaps(one, picked)), marked].sort(
      (a, b) => a.start - b.start,
    );
    const spans = all.map((one) => [one.name, one.start, one.end]);
    const values = await api("POST", `${turnPath(turn)}/values`, { text, spans });
    if (bench.turn.peek()?.id !== turn.id) return;
    write({ concepts: all.map((one, at) => (one === marked ? { ...one, value: values[at] } : one)) });
    pick(null);
    select.current.focus();
  }

  async function understandAgain() {
    const understood = await api("POST", `${turnPath(turn)}/meanings`, { text });
    if (bench.turn.peek()?.id === turn.id) write(understood);
  }

  const known = [...choices.types, ...choices.answers];
  return html`<section class="desk-part" aria-label="Labels">
    <div class="row">
      <h2>Labels</h2>
      <${Provenance} ...${turn.labels} stale=${turn.labels?.text !== text && !checked[LABELS]} />
      <span class="grow" />
      <${Button} quiet icon="sparkles" label="Understand again" disabled=${!text} onClick=${() => attempt(understandAgain)} />
      <select ref=${select} class="control" aria-label="Call type" value=${label} onChange=${(event) => choose(event.target.value)}>
        ${!known.includes(label) && html`<option value=${label} disabled>${label || "Call type…"}</option>`}
        <optgroup label="Call types">${options(choices.types)}</optgroup>
        <optgroup label="Answers">${options(choices.answers)}</optgroup>
      </select>
      <${Checked} bench=${bench} part=${LABELS} name="Labels" />
    </div>
    <div class="desk-words" lang=${turn.language} role="group" aria-label="Choose a concept's first and last word">
      ${wordsOf(text).map(
        (word) => html`<button type="button" aria-pressed=${Boolean(picked && overlaps(picked, word))}
          data-concept=${concepts.find((one) => overlaps(one, word))?.name} onClick=${() => extend(word)}>${word.word}</button>`,
      )}
    </div>
    ${
      picked
        ? html`<div class="desk-concepts" ref=${reveal} role="group" aria-label="Mark as">
            ${choices.concepts.map((name) => html`<${Button} onClick=${() => attempt(() => mark(name))}>${name}<//>`)}
          </div>`
        : concepts.length === 0 &&
          html`<p class="muted small">Click a concept's first and last word to mark it.</p>`
    }
    <ul class="desk-marked">
      ${concepts.map(
        (concept) => html`<${ConceptRow} key=${concept.start} concept=${concept}
          onChange=${(changed) => write({ concepts: concepts.map((one) => (one === concept ? changed : one)) })}
          onRemove=${() => write({ concepts: concepts.filter((one) => one !== concept) })} />`,
      )}
    </ul>
  </section>`;
}
