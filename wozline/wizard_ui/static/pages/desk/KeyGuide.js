import { html } from "/web/ui.js";
import { Dialog, Key } from "../../components/index.js";
import { keyCap } from "../../transcribing/chords.js";

const TYPING = [
  { label: "Punctuation becomes a pattern", key: ", . ? !" },
  { label: "End a sentence without punctuation", key: "Shift+Enter" },
  { label: "Undo typing", key: "Ctrl+Z" },
];

export function KeyGuide({ actions: { turns, tools, boundaries, audio, markup }, onClose }) {
  const groups = {
    Turns: [...turns, ...tools],
    Audio: audio,
    Markup: [...markup, ...TYPING],
    Boundaries: boundaries,
  };
  return html`<${Dialog} wide title="Keys" onClose=${onClose}>
    <div class="desk-keys">
      ${Object.entries(groups).map(
        ([title, actions]) => html`<div>
          <h3 class="eyebrow">${title}</h3>
          ${actions.map(({ label, key }) => html`<p class="row"><span class="grow">${label}</span><${Key} name=${keyCap(key)} /></p>`)}
        </div>`,
      )}
    </div>
  <//>`;
}
