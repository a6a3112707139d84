import { html, useRef, useState } from "/web/ui.js";
import { Badge, Button, Notice } from "../../components/index.js";
import { ActionButton, useChords } from "../../transcribing/chords.js";
import { DialogLines } from "../../transcribing/DialogLines.js";
import { markupActions } from "../../transcribing/MarkupField.js";
import { playerActions, preciseTime, Waveform } from "../../transcribing/Waveform.js";
import { deskActions } from "./actions.js";
import { Conflict } from "./Conflict.js";
import { History } from "./History.js";
import { KeyGuide } from "./KeyGuide.js";
import { Redaction } from "./Redaction.js";
import { move } from "./redrawing.js";
import { TurnEditor } from "./TurnEditor.js";

const DIALOGS = { history: History, redaction: Redaction, keys: KeyGuide };

function Unsaved({ bench }) {
  return bench.draft.value?.edited && html`<${Badge} tone="accent">not saved yet<//>`;
}

/** Everything round the turn in hand. */
export function Workplace({ bench, choices }) {
  const turn = bench.turn.value;
  const field = useRef();
  const [dialog, show] = useState(null);
  const actions = {
    ...deskActions(bench, field, show),
    audio: playerActions(bench.player),
    markup: markupActions(field, turn.language),
  };
  useChords(Object.values(actions).flat());
  const [save, , skip] = actions.turns;
  const buttons = (group) => group.map((action) => html`<${ActionButton} action=${action} />`);
  const others = turn.dialog.filter((line) => line.track === turn.track && line.number !== turn.number);

  return html`<div class="desk-workplace" data-turn="${turn.call}/${turn.number}">
    <aside class="card"><${DialogLines} lines=${turn.dialog} number=${turn.number} onOpen=${(line) => bench.workAfterwards(() => bench.open(line))} /></aside>
    <div class="desk-main">
      ${bench.holder.value && html`<${Notice}>${bench.holder.value} is working on this turn. Whoever saves second is shown both texts.<//>`}
      ${
        turn.track_seconds > 0 &&
        html`<${Waveform} player=${bench.player} turn=${turn} others=${others} recording=${bench.recording.value}
          onMove=${(edges) => bench.work(() => move(bench, edges))}>${buttons(actions.boundaries)}<//>`
      }
      <${TurnEditor} key="${turn.id} ${bench.job.value} ${bench.recording.value}" bench=${bench} field=${field} choices=${choices} />
      <div class="row">
        <a href="#/calls/${turn.call}" class="clip">${turn.call}</a>
        <span class="muted figures clip">turn ${turn.number}, ${preciseTime(turn.start)} to ${preciseTime(turn.end)}</span>
        ${turn.marks.map((mark) => html`<${Badge}>${mark}<//>`)}
        <${Unsaved} bench=${bench} />
        <span class="grow" />
        <div class="row toolbar">${buttons(actions.tools)}</div>
        <${Button} icon="skip-forward" title="Alt+N" onClick=${skip.run}>Skip<//>
        <${Button} tone="accent" hotkey="Enter" onClick=${save.run}>Save and next<//>
      </div>
    </div>
    ${dialog && html`<${DIALOGS[dialog]} bench=${bench} field=${field} actions=${actions} onClose=${() => show(null)} />`}
    ${bench.conflict.value && html`<${Conflict} bench=${bench} />`}
  </div>`;
}
