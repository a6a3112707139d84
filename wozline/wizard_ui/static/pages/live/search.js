import { glossOf } from "../../calls/prompts.js";

const wordsOf = (text) =>
  text
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** Every word of the query must begin a word of the prompt. Its name counts most, and a short prompt next. */
export function search(prompts, query) {
  const wanted = wordsOf(query);
  const fits = (text) => wanted.every((start) => wordsOf(text).some((word) => word.startsWith(start)));
  return prompts
    .filter((prompt) => fits(`${prompt.name} ${prompt.task} ${prompt.text} ${glossOf(prompt)}`))
    .sort((a, b) => fits(b.name) - fits(a.name) || a.text.length - b.text.length);
}
