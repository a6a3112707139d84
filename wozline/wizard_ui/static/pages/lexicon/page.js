import { html, useEffect, useState } from "/web/ui.js";
import {
  Button,
  count,
  Dialog,
  Empty,
  Field,
  Form,
  Page,
  percent,
  Tabs,
  toast,
  useResource,
  useSettled,
} from "../../components/index.js";
import { api, session } from "../../shell/session.js";
import { Working } from "../../transcribing/job.js";
import { Entry, headword } from "./Entry.js";

const TABS = [
  ["", "New words"],
  ["reviewed", "Reviewed"],
];
const ABOUT =
  "Rules propose a pronunciation in SAMPA. Correct it if need be, and press Enter for the next word.";

/** With a `word`, it adds the next variant of that word. */
function Adding({ word, phonemes, onClose, onSaved }) {
  async function save(typed) {
    const entry = { word, ...typed, non_word: Boolean(typed.non_word), variant: word ? null : 1 };
    onSaved(`Saved ${headword(await api("POST", "/lexicon", entry))}.`);
    onClose();
  }
  return html`<${Dialog} title=${word ? `A variant of ${word}` : "Add a word"} onClose=${onClose}>
    <${Form} onSubmit=${save}>
      ${!word && html`<${Field} label="Word" name="word" required maxlength="100" autocomplete="off" />`}
      <${Field} label="Phonemes" name="phonemes" class="control phonemes" required maxlength="500" autocomplete="off"
        spellcheck=${false} defaultValue=${phonemes} hint=${word ? "It takes the word's next number." : "With a space between them."} />
      <label class="row"><input type="checkbox" name="non_word" />A non-word: a misreading or a fragment</label>
      <${Button} type="submit" tone="accent">Add<//>
    <//>
  <//>`;
}

function Words({ tab }) {
  const [filter, setFilter] = useState({ search: "", offset: 0 });
  const [adding, setAdding] = useState(null);
  const query = useSettled(new URLSearchParams(filter).toString(), 150);
  const { data, error, reload } = useResource(
    () => api("GET", `/lexicon${tab ? "" : "/new"}?${query}`),
    [query],
  );
  const counting = data?.counted < 1;
  useEffect(() => {
    if (counting) reload();
  }, [data]);

  function changed(message) {
    toast(message);
    reload();
  }

  const actions = html`
    <input class="control lexicon-search" type="search" aria-label="Search" placeholder="Search" maxlength="100"
      onInput=${(event) => setFilter({ search: event.target.value, offset: 0 })} />
    <${Button} icon="plus" onClick=${() => setAdding({})}>Add a word<//>`;
  const none = filter.search ? "Nothing matches" : tab ? "No word is reviewed yet" : "No new words";
  return html`<${Page} title="Lexicon" about=${ABOUT} actions=${actions} error=${error}>
    <${Tabs} label="Words" page="lexicon" tabs=${TABS} current=${tab} />
    ${data?.phonemes.length > 0 && html`<p class="muted small">Phonemes: <span class="phonemes">${data.phonemes.join(" ")}</span></p>`}
    ${counting && html`<${Working}>Counting the transcripts' words: ${percent(data.counted)}<//>`}
    ${
      data?.words.length > 0 &&
      html`<ul class="card lexicon">
        ${data.words.map(
          (
            entry,
          ) => html`<${Entry} key="${headword(entry)} ${entry.updated_at}" entry=${entry} language=${session.value.study.language}
            onChanged=${changed} onVariant=${setAdding} />`,
        )}
      </ul>`
    }
    ${data?.words.length === 0 && !counting && html`<${Empty} icon="book-a" title=${none}><p>Words come here from reviewed transcripts.</p><//>`}
    <div class="row">
      <span class="grow muted">${data?.total > 0 && `${count(data.total, "word")} to review, commonest first`}</span>
      ${filter.offset > 0 && html`<${Button} onClick=${() => setFilter({ ...filter, offset: 0 })}>First<//>`}
      ${data?.next && html`<${Button} icon="chevron-right" onClick=${() => setFilter({ ...filter, offset: data.next })}>More<//>`}
    </div>
    ${adding && html`<${Adding} word=${adding.word} phonemes=${adding.phonemes} onSaved=${changed} onClose=${() => setAdding(null)} />`}
  <//>`;
}

export default function Lexicon({ path: [place] }) {
  const tab = place === "reviewed" ? place : "";
  return html`<${Words} key=${tab} tab=${tab} />`;
}
