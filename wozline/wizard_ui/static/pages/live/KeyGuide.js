import { html } from "/web/ui.js";
import { Dialog, Key } from "../../components/index.js";

const GROUPS = {
  Calls: [
    ["Take the ringing call", "Enter"],
    ["Take over from the automaton", "+"],
    ["Hand to the automaton", "-"],
    ["Pass to a colleague", "@"],
    ["Hang up, or close", "Shift+Backspace"],
    ["Other calls (with ⇧ from your own)", "←", "→"],
    ["Mute the caller", "*"],
    ["Mark success, partial or failure", "$", "%", "&"],
  ],
  Speaking: [
    ["Play a prompt", "a–z", "0–9"],
    ["Play the suggestion", " "],
    ["Search, then play or preview", "/", "Enter", "Shift+Enter"],
    ["Stop", "Escape"],
    ["Repeat", "."],
    ["Type a reply to be interpreted", ">"],
    ["Speak one: start and stop", "<"],
  ],
  Turns: [
    ["Choose a turn", "↑", "↓"],
    ["Edit", "Enter"],
    ["Validate transcript and translation", "="],
    ["Replay", ","],
    ["Flag", "!"],
    ["Add a note", ";"],
  ],
  "While typing": [
    ["Validate", "Enter"],
    ["Go to the translation", "Tab"],
    ["Pick an alternative", "↓", "Enter"],
    ["Back to the hotkeys, keeping the text", "Escape"],
    ["Discard the text", "⇧ Esc"],
  ],
};

export function KeyGuide({ onClose }) {
  return html`<${Dialog} wide title="Keys" onClose=${onClose}>
    <div class="key-guide">
      ${Object.entries(GROUPS).map(
        ([title, keys]) => html`<div>
          <h3 class="eyebrow">${title}</h3>
          ${keys.map(
            ([action, ...names]) =>
              html`<p class="row"><span class="grow">${action}</span>${names.map((name) => html`<${Key} name=${name} />`)}</p>`,
          )}
        </div>`,
      )}
    </div>
  <//>`;
}
