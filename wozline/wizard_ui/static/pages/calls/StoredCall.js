import { clock, html, Icon, useEffect } from "/web/ui.js";
import { Conversation } from "../../calls/Conversation.js";
import { Call } from "../../calls/call.js";
import { loadPrompts } from "../../calls/prompts.js";
import { ScenarioPanel } from "../../calls/ScenarioPanel.js";
import { Verdict } from "../../calls/Understood.js";
import { attempt, count, dateTime, keepFocus, Page, useResource } from "../../components/index.js";
import { session } from "../../shell/session.js";
import { PilotMark } from "../speakers/PilotMark.js";

export function StoredCall({ id, list }) {
  const { data: call, error, reload } = useResource(() => Call.load(id), [id]);
  useEffect(() => void attempt(loadPrompts), []);
  if (!call) return error && html`<${Page} title="Call" error=${error} />`;
  const { started_at, seconds, caller_turns, line, speaker_id, round, pilot } = call.summary;
  const facts = [clock(seconds), count(caller_turns, "turn"), line, speaker_id, round];
  return html`<div class="stored-call" onMouseDown=${keepFocus}>
    <header class="row">
      <a href=${list} aria-label="All calls"><${Icon} name="arrow-left" /></a>
      <div class="grow">
        <h1>${dateTime(started_at)}</h1>
        <p class="muted">${facts.filter(Boolean).join(" · ")} · <code>${id}</code></p>
      </div>
      ${
        session.peek().user.role === "admin" &&
        html`<label class="row"><${PilotMark} subject=${id} pilot=${pilot} onChange=${reload} />Pilot</label>`
      }
      ${
        call.selected.value &&
        html`<a class="button" href="#/desk/${id}/${call.selected.value.number}">Open at the desk</a>`
      }
      <audio controls preload="metadata" aria-label="The whole call" src="/api/calls/${id}/audio" />
    </header>
    <${ScenarioPanel} call=${call} />
    <${Verdict} ...${call.summary} />
    <${Conversation} call=${call} everyLanguage />
  </div>`;
}
