import { html } from "/web/ui.js";
import { Badge, Button, Dialog, dateTime, Notice, useResource } from "../../components/index.js";
import { api } from "../../shell/session.js";
import { turnPath } from "../../transcribing/clips.js";
import { preciseTime } from "../../transcribing/Waveform.js";
import { LABELS } from "./draft.js";
import { describeMeaning } from "./LabelEditor.js";
import { move } from "./redrawing.js";

function entriesOf({ texts, labels, spans }, bench) {
  return [
    ...texts.map((one) => ({
      ...one,
      kind: `${one.language} · ${one.layer}`,
      restore: () => bench.write(one.language, one.text),
    })),
    ...labels.map(({ text, meaning, ...one }) => ({
      ...one,
      kind: "labels",
      text: describeMeaning(meaning),
      restore: () => bench.write(LABELS, { text, meaning }),
    })),
    ...spans.map(({ start, end, ...one }) => ({
      ...one,
      kind: "boundaries",
      text: `Was from ${preciseTime(start)} to ${preciseTime(end)}`,
      restore: () => bench.work(() => move(bench, { start, end })),
    })),
  ].sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));
}

export function History({ bench, onClose }) {
  const turn = bench.turn.value;
  const { data, error } = useResource(() => api("GET", `${turnPath(turn)}/history`));
  function restore(entry) {
    entry.restore();
    onClose();
  }
  return html`<${Dialog} wide title="History of turn ${turn.number}" onClose=${onClose}>
    <p class="muted">A restored text goes into the editor, and saving it adds to the history.</p>
    ${error && html`<${Notice} tone="bad">${error}<//>`}
    <ol class="desk-history">
      ${(data ? entriesOf(data, bench) : []).map(
        (entry) => html`<li class="row">
          <div class="grow">
            <p class="row muted small"><${Badge}>${entry.kind}<//><span class="clip">${entry.author}</span>${dateTime(entry.created_at)}</p>
            <p lang=${entry.language}>${entry.text || html`<span class="muted">empty</span>`}</p>
          </div>
          <${Button} onClick=${() => restore(entry)}>Restore<//>
        </li>`,
      )}
    </ol>
  <//>`;
}
