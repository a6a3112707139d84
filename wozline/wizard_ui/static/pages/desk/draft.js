// A draft is what has been typed over a turn: { texts, seen, checked, labels, edited }.
// `seen` and `checked` go by language, and have LABELS among their keys.
import { remembered } from "../../shell/preferences.js";
import { session } from "../../shell/session.js";

export const TRANSCRIPT = "transcript";
export const LABELS = "labels";

// Unsaved work outlasts a look at another turn, and a reload.
const kept = remembered("desk-drafts", {}, sessionStorage);
const nameOf = ({ call, number }) => `${session.peek().user.name} ${call} ${number}`;
const each = (texts, field) =>
  Object.fromEntries(Object.entries(texts).map(([code, text]) => [code, text[field]]));

export function freshDraft({ texts, labels }) {
  return {
    texts: each(texts, "text"),
    seen: { ...each(texts, "version"), [LABELS]: labels?.version ?? 0 },
    checked: {},
    labels: labels && { text: labels.text, meaning: labels.meaning },
    edited: false,
  };
}

export const keptDraft = (turn) => kept.peek()[nameOf(turn)];

export function keepDraft(turn, draft) {
  kept.value = { ...kept.peek(), [nameOf(turn)]: draft };
}

export function dropDrafts(call, numbers) {
  const gone = numbers.map((number) => nameOf({ call, number }));
  kept.value = Object.fromEntries(Object.entries(kept.peek()).filter(([name]) => !gone.includes(name)));
}

/** Whether saving vouches for this translation, or for the labels. Doing that job does, and so does editing. */
export const isChecked = (draft, part, job) => draft.checked[part] ?? part === job;

/** What a save sends. With `all`, everything that is filled in counts as checked. */
export function savedParts(turn, draft, job, all) {
  const source = draft.texts[turn.language];
  const sent = (part, filled) => {
    const wanted = isChecked(draft, part, job);
    if (part === job && wanted && !filled && source.trim()) {
      throw new Error(
        part === LABELS ? "Choose a call type first." : "Write the translation first, or skip the turn.",
      );
    }
    return wanted || (all && filled);
  };
  const texts = Object.entries(draft.texts)
    .filter(([code, text]) => code === turn.language || sent(code, text.trim()))
    .map(([code, text]) => [code, { text, seen: draft.seen[code] }]);
  const labels = sent(LABELS, draft.labels) && draft.labels;
  return {
    texts: Object.fromEntries(texts),
    labels: labels ? { ...labels, seen: draft.seen[LABELS] } : null,
  };
}

/** The parts that somebody else has saved since the draft began. */
export function overtaken(draft, theirs) {
  const { seen } = freshDraft(theirs);
  return Object.keys(seen).filter((part) => seen[part] !== (draft.seen[part] ?? 0));
}

/** The draft on top of `theirs`, keeping its own version of the parts in `mine`. */
export function rebased(draft, theirs, mine) {
  const fresh = freshDraft(theirs);
  const yielded = overtaken(draft, theirs).filter((part) => !mine.includes(part));
  const texts = Object.keys(fresh.texts).map((code) => [
    code,
    yielded.includes(code) ? fresh.texts[code] : (draft.texts[code] ?? fresh.texts[code]),
  ]);
  const labels = yielded.includes(LABELS) ? fresh.labels : draft.labels;
  return { ...draft, texts: Object.fromEntries(texts), labels, seen: fresh.seen };
}
