import { html, useMemo, useRef, useState } from "/web/ui.js";
import { Button, count, Empty, keepFocus, Notice, useResource, useUnsaved } from "../../components/index.js";
import { api } from "../../shell/session.js";
import { useChords } from "../../transcribing/chords.js";
import { MarkupField, markupActions } from "../../transcribing/MarkupField.js";
import { Player } from "../../transcribing/player.js";
import { usePreview } from "../../transcribing/usePreview.js";
import { playerActions, Waveform } from "../../transcribing/Waveform.js";

function BlindTurn({ turn, player, onDone }) {
  const [text, setText] = useState("");
  const [problem, setProblem] = useState("");
  const field = useRef();
  const { language } = turn;
  // Which words the lexicon knows would hint at the first transcript.
  const preview = { ...usePreview({ language, texts: { [language]: text } }), unknown: [] };

  function save() {
    if (!text.trim()) return setProblem("Type what you hear. If nothing is said, mark a noise.");
    api("PUT", `/blind/${turn.id}`, { text }).then(onDone, (failure) => setProblem(failure.message));
  }
  useUnsaved(Boolean(text));
  useChords([{ key: "Enter", run: save }, ...playerActions(player), ...markupActions(field, language)]);
  return html`<div class="card validation-card stack">
    <${MarkupField} field=${field} text=${text} language=${language} preview=${preview} focused onInput=${setText} />
    ${problem && html`<${Notice} tone="bad">${problem}<//>`}
    <div class="row end">
      <${Button} icon="skip-forward" onClick=${onDone}>Skip<//>
      <${Button} tone="accent" hotkey="Enter" onClick=${save}>Save and next<//>
    </div>
  </div>`;
}

export function Blind({ sample }) {
  const { data: turns, error } = useResource(() => api("GET", `/samples/${sample}/blind`));
  const [at, setAt] = useState(0);
  const player = useMemo(() => new Player(), []);
  if (error) return html`<${Notice} tone="bad">${error}<//>`;
  if (!turns) return null;
  if (!turns[at]) {
    return html`<${Empty} icon="ear" title="Nothing is left for you">
      <p>A turn goes to someone who has neither worked on it nor judged it.</p>
      <a href="#/validation/report/${sample}">See the report</a>
    <//>`;
  }
  return html`<div class="stack" onMouseDown=${keepFocus}>
    <p class="muted">Write what you hear, hesitations included. ${count(turns.length - at, "turn")} left.</p>
    <${Waveform} player=${player} turn=${turns[at]} />
    <${BlindTurn} key=${turns[at].id} turn=${turns[at]} player=${player} onDone=${() => setAt(at + 1)} />
  </div>`;
}
