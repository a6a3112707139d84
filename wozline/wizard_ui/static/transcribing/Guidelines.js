import { html } from "/web/ui.js";

// The LC-STAR project's criteria for translations that machines learn from, in other words.
const RULES = [
  [
    "Word order",
    "Follow the source word for word and in its order, as long as a native speaker could say the result. Do not polish.",
  ],
  [
    "Sentences",
    "One sentence for each of the source. A line break ends a sentence where punctuation does not.",
  ],
  ["Ambiguity", "Take the meaning that is likeliest in this study's domain."],
  ["Names", "Translate one only if the target language has its own usual form."],
  ["Punctuation", "Keep it simple."],
  ["Dates, hours, numbers", "Translate what they mean, not their words."],
  [
    "Abbreviations",
    "Write them in full, unless the short form was said and is understood in the target language.",
  ],
  ["Acronyms, foreign words", "Do as speakers of the target language do."],
  ["Spelling", "What was spelled must mean the same afterwards."],
  ["Slang, new words", "Translate them where you can."],
  ["False starts, noises", "Leave them out."],
  ["Fragments", "Translate a broken or unclear word if its meaning is plain. Otherwise write [unclear]."],
];

export function Guidelines() {
  return html`<dl class="guidelines">
    ${RULES.map(([subject, rule]) => html`<dt>${subject}</dt><dd class="muted">${rule}</dd>`)}
  </dl>`;
}
