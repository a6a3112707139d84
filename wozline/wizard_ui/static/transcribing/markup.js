// Typing /translation/acoustic/ patterns. What they mean is the server's business alone.

const SIDES = ["plain", "written", "said"];
const MARK = /^[.,;:?!¿¡]$/;

/** The text in runs of { text, side }, where a side is plain, written, said or slash. */
export function runsOf(markup) {
  let slashes = 0;
  return (markup.match(/\/|(?:\\[\\/]|[^/])+/g) ?? []).map((text) => {
    if (text !== "/") return { text, side: SIDES[slashes % 3] };
    slashes += 1;
    return { text, side: "slash" };
  });
}

/** Whether no pattern is left open at its end. */
export const isClosed = (markup) => runsOf(markup).filter(({ side }) => side === "slash").length % 3 === 0;

/** Types over the selection as a person would, so that Ctrl+Z takes it back. */
export function type(field, text, [from, to] = [text.length, text.length]) {
  const start = field.selectionStart;
  field.focus();
  document.execCommand(text ? "insertText" : "delete", false, text);
  field.setSelectionRange(start + from, start + to);
}

export function replaceAll(field, text) {
  field.select();
  type(field, text);
}

/** Selects the word at the caret unless something is selected, and gives the selection without its spaces. */
export function takeWords(field) {
  const { value, selectionStart: start, selectionEnd: end } = field;
  if (start === end) {
    const [before] = value.slice(0, start).match(/[^\s/]{0,100}$/);
    field.setSelectionRange(start - before.length, end + value.slice(end).match(/^[^\s/]*/)[0].length);
  } else {
    const chosen = value.slice(start, end);
    const first = end - chosen.trimStart().length;
    field.setSelectionRange(first, first + chosen.trim().length);
  }
  return value.slice(field.selectionStart, field.selectionEnd);
}

function requireOutside(field) {
  if (!isClosed(field.value.slice(0, field.selectionStart))) throw new Error("Patterns do not nest.");
}

const padded = (field) => (/\S$/.test(field.value.slice(0, field.selectionStart)) ? " " : "");

export const SHORTCUTS = [
  {
    label: "False start or hesitation",
    text: "False start",
    edit(field) {
      requireOutside(field);
      const words = takeWords(field);
      type(field, `//${words}/`, words ? undefined : [2, 2]);
    },
  },
  {
    label: "Non-word: type the word that was meant",
    text: "Non-word",
    edit(field) {
      requireOutside(field);
      const said = takeWords(field);
      type(field, `/${said}/${said}/`, [1, 1 + said.length]);
    },
  },
  {
    label: "Noise",
    text: "Noise",
    edit(field) {
      requireOutside(field);
      field.selectionStart = field.selectionEnd;
      const space = padded(field);
      const after = /^\S/.test(field.value.slice(field.selectionEnd)) ? " " : "";
      type(field, `${space}//[noise]/${after}`, [space.length + 3, space.length + 8]);
    },
  },
  {
    label: "Spelled letter by letter",
    text: "Spelling",
    edit(field) {
      const letters = takeWords(field).match(/\p{L}/gu) ?? [""];
      type(field, letters.map((letter) => `$${letter.toLowerCase()}`).join(" "));
    },
  },
  {
    label: "Pronunciation variant",
    text: "Variant",
    edit(field) {
      requireOutside(field);
      const word = takeWords(field);
      type(field, `${word}//\\2/`, [word.length + 3, word.length + 4]);
    },
  },
  { label: "A slash in the text", text: "Slash", edit: (field) => type(field, "\\/") },
];

/** For onBeforeInput: a mark of punctuation is typed and erased as a whole pattern. */
export function punctuate(event) {
  const { target: field, data, inputType } = event;
  const before = field.value.slice(0, field.selectionStart);
  if (!isClosed(before)) return;
  // After a digit a mark stays bare, since it may belong to 7:30 or 2,5.
  if (inputType === "insertText" && MARK.test(data) && !/\d$/.test(before)) {
    event.preventDefault();
    type(field, `/${data}//`);
  } else if (inputType === "deleteContentBackward" && field.selectionEnd === before.length) {
    const isMark = MARK.test(before.match(/\/(.)\/\/$/)?.[1]);
    if (isMark) field.selectionStart -= 4;
  }
}
