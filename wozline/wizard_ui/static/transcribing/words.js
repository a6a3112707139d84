const WORD = /[\p{L}\p{N}]+/gu;
const bare = (text) => text.toLowerCase().match(WORD) ?? [];

/** The recognised word at the caret. If it was corrected, the nearest before it that was not, or the first. */
export function wordAt({ value, selectionStart }, words) {
  const heard = words.flatMap((word) => bare(word.text).map((text) => ({ text, word })));
  const typed = [...value.matchAll(WORD)];
  const upToCaret = typed.filter(({ index }) => index <= selectionStart);
  for (const [place, [text]] of [...upToCaret.entries()].reverse()) {
    // A word may be said twice, so the one at the most similar place wins.
    const distance = (one) => Math.abs(heard.indexOf(one) / heard.length - place / typed.length);
    const alike = heard.filter((one) => one.text === text.toLowerCase());
    if (alike.length) return alike.sort((a, b) => distance(a) - distance(b))[0].word;
  }
  return words[0];
}
