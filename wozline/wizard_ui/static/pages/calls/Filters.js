import { html } from "/web/ui.js";
import { Button } from "../../components/index.js";

/** For each filter, the words of having none, and then those of its values. */
const CHOICES = {
  mode: ["Run by anyone", { assisted: "Run by a wizard", automated: "Run by the automaton" }],
  kind: ["Any kind", { real: "Real calls", pilot: "Pilot calls", synthetic: "Synthetic calls" }],
  status: [
    "Any status",
    {
      live: "Live",
      completed: "Completed",
      interrupted: "Interrupted",
      "no-consent": "No consent",
      "no-code": "No code",
    },
  ],
  audio: ["Any audio", { bad: "Bad audio", clipped: "Clipped", quiet: "Too quiet", gaps: "With gaps" }],
};

export function Filters({ filter, rounds = [], onChange, onClear }) {
  const bound = (name) => ({
    value: filter[name] ?? "",
    onInput: ({ target }) => onChange({ [name]: target.value }),
  });
  const choices = { ...CHOICES };
  if (rounds.length) choices.round = ["Any round", Object.fromEntries(rounds.map((name) => [name, name]))];
  const tick = (name, words) => html`<label class="row">
    <input type="checkbox" checked=${Boolean(filter[name])}
      onChange=${({ target }) => onChange({ [name]: target.checked || "" })} />${words}
  </label>`;
  return html`<search class="call-filters">
    <div class="row">
      <input class="control grow" type="search" aria-label="Search" maxlength="200" ...${bound("search")}
        placeholder="Words in transcripts, translations and notes, or a call's id" />
      <input class="control" aria-label="Speaker" placeholder="Speaker's id" size="12" maxlength="64" ...${bound("speaker")} />
      <label class="row">From<input class="control" type="date" max="9000-01-01" ...${bound("since")} /></label>
      <label class="row">to<input class="control" type="date" max="9000-01-01" ...${bound("until")} /></label>
    </div>
    <div class="row">
      ${Object.entries(choices).map(
        ([
          name,
          [any, values],
        ]) => html`<select key=${name} class="control" aria-label=${name} ...${bound(name)}>
          <option value="">${any}</option>
          ${Object.entries(values).map(([value, words]) => html`<option value=${value}>${words}</option>`)}
        </select>`,
      )}
      ${tick("overnight", "Last night")}${tick("flagged", "Flagged")}
      <span class="grow" />
      ${Object.keys(filter).length > 0 && html`<${Button} quiet icon="x" onClick=${onClear}>Clear<//>`}
    </div>
  </search>`;
}
