import { clock, html, Icon, useEffect } from "/web/ui.js";
import { Conversation } from "../../calls/Conversation.js";
import { Call } from "../../calls/call.js";
import { loadPrompts } from "../../calls/prompts.js";
import { ScenarioPanel } from "../../calls/ScenarioPanel.js";
import { attempt, count, dateTime, keepFocus, Page, useResource } from "../../components/index.js";

export function StoredCall({ id }) {
  const { data: call, error } = useResource(() => Call.load(id), [id]);
  useEffect(() => void attempt(loadPrompts), []);
  if (!call) return error && html`<${Page} title="Call" error=${error} />`;
  const { started_at, seconds, caller_turns, line } = call.summary;
  return html`<div class="stored-call" onMouseDown=${keepFocus}>
    <header class="row">
      <a href="#/calls" aria-label="All calls"><${Icon} name="arrow-left" /></a>
      <div class="grow">
        <h1>${dateTime(started_at)}</h1>
        <p class="muted">${clock(seconds)} · ${count(caller_turns, "turn")} · ${line} · <code>${id}</code></p>
      </div>
      <audio controls preload="metadata" aria-label="The whole call" src="/api/calls/${id}/audio" />
    </header>
    <${ScenarioPanel} call=${call} />
    <${Conversation} call=${call} everyLanguage />
  </div>`;
}
