// Which prompts come first: by what was last played and said, or by what the wizard is looking for.
import { glossOf } from "../../calls/prompts.js";

export const PLACES = 4;
const STEM = 5; // letters; enough to match inflected forms without knowing the language

const wordsOf = (text) =>
  text
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .match(/[\p{L}\p{N}]+/gu) ?? [];
const stemsOf = (text) =>
  new Set(wordsOf(text).flatMap((word) => (word.length < STEM ? [] : word.slice(0, STEM))));

/** The prompts that share rare words with what the caller said. */
function echoing(prompts, said) {
  const stems = prompts.map((prompt) => stemsOf(`${prompt.text} ${glossOf(prompt)}`));
  const scores = prompts.map(() => 0);
  for (const stem of stemsOf(said)) {
    const holders = [...stems.keys()].filter((place) => stems[place].has(stem));
    for (const place of holders) scores[place] += 1 / holders.length;
  }
  const places = [...prompts.keys()].filter((place) => scores[place] >= 0.5);
  return places.sort((a, b) => scores[b] - scores[a]).map((place) => prompts[place]);
}

/** The first place depends on the last prompt alone, so a late hypothesis never changes what Space plays. */
export function likelyNext(call, { prompts, holding }, language) {
  const items = call?.items.value ?? [];
  const named = (name) => prompts.find((prompt) => prompt.name === name);
  const last = items.findLastIndex(
    (item) => item.kind === "prompt" && item.prompt !== holding && named(item.prompt)?.then.length,
  );
  const [first, ...then] = last < 0 ? [] : named(items[last].prompt).then.map(named);
  const turns = items.slice(last + 1).filter((item) => item.kind === "turn" && item.track === "caller");
  const said = turns.slice(-2).map((turn) => `${turn.wording} ${turn.shown(language)}`);
  // The dialog's own prompts, such as its greeting, share words with callers but answer nothing.
  const answers = prompts.filter((prompt) => prompt.task !== named(holding)?.task);
  const ranked = first ? [first, ...echoing(answers, said.join(" ")).slice(0, 2), ...then] : [];
  return [...new Set(ranked)].slice(0, PLACES);
}

/** Every word of the query must begin a word of the prompt. Its name counts most, and a short prompt next. */
export function search(prompts, query) {
  const wanted = wordsOf(query);
  const fits = (text) => wanted.every((start) => wordsOf(text).some((word) => word.startsWith(start)));
  return prompts
    .filter((prompt) => fits(`${prompt.name} ${prompt.task} ${prompt.text} ${glossOf(prompt)}`))
    .sort((a, b) => fits(b.name) - fits(a.name) || a.text.length - b.text.length);
}
