import { html, useState } from "/web/ui.js";
import { attempt, Button, useResource } from "../../components/index.js";
import { api } from "../../shell/session.js";
import { Listen } from "../../transcribing/Listen.js";

export const headword = ({ word, variant }) => (variant > 1 ? `${word}\\${variant}` : word);

function Examples({ word, variant, language }) {
  const { data, error } = useResource(() =>
    api("GET", `/lexicon/examples?${new URLSearchParams({ word, variant })}`),
  );
  return html`<ul class="lexicon-examples">
    ${(error || data?.length === 0) && html`<li class="muted">${error ?? "No reviewed turn has it."}</li>`}
    ${data?.map(
      (turn) => html`<li class="row">
        <${Listen} turn=${turn} /><a href="#/desk/${turn.call}/${turn.number}" lang=${language}>${turn.text}</a>
      </li>`,
    )}
  </ul>`;
}

/** One pronunciation. A new word has a `count`, and a reviewed one an `author`. Enter saves it. */
export function Entry({ entry, language, onChanged, onVariant }) {
  const [problem, setProblem] = useState("");
  const [listening, setListening] = useState(false);
  const { word, variant, author } = entry;
  const name = headword(entry);

  async function save(event) {
    event.preventDefault();
    const form = event.target;
    const typed = { phonemes: form.phonemes.value, non_word: form.non_word.checked };
    try {
      await api("POST", "/lexicon", { word, variant, ...typed });
    } catch (failure) {
      return setProblem(failure.message);
    }
    setProblem("");
    form.parentElement.nextElementSibling?.querySelector("input").focus();
    onChanged(`Saved ${name}.`);
  }

  async function remove() {
    await api("DELETE", `/lexicon?${new URLSearchParams({ word, variant })}`);
    onChanged(`Removed ${name}: ${entry.phonemes}`);
  }

  return html`<li>
    <form class="lexicon-entry" aria-label=${name} onSubmit=${save}>
      <strong class="clip" lang=${language}>${name}</strong>
      <span class="muted figures clip">${author ?? `${entry.count.toLocaleString()}×`}</span>
      <input class="control phonemes" name="phonemes" aria-label="Phonemes of ${name}" defaultValue=${entry.phonemes}
        required maxlength="500" spellcheck=${false} autocomplete="off" aria-invalid=${Boolean(problem)} />
      <label class="row muted"><input type="checkbox" name="non_word" defaultChecked=${entry.non_word} />Non-word</label>
      <div class="row toolbar">
        <${Button} quiet icon="ear" label="Examples of ${name}" aria-expanded=${listening} onClick=${() => setListening(!listening)} />
        <${Button} quiet icon="plus" label="Add a variant of ${word}" onClick=${() => onVariant(entry)} />
        ${author && html`<${Button} quiet icon="trash-2" label="Remove ${name}" onClick=${() => attempt(remove)} />`}
        <${Button} type="submit" icon="check">${author ? "Save" : "Accept"}<//>
      </div>
    </form>
    ${problem && html`<p class="markup-fault" role="alert">${problem}</p>`}
    ${listening && html`<${Examples} word=${word} variant=${variant} language=${language} />`}
  </li>`;
}
