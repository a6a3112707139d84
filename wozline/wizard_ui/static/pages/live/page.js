import { html, useEffect, useState } from "/web/ui.js";
import { Conversation } from "../../calls/Conversation.js";
import { link, presence, shown } from "../../calls/desk.js";
import { catalogue, loadPrompts } from "../../calls/prompts.js";
import { ScenarioPanel } from "../../calls/ScenarioPanel.js";
import { RequestSoFar } from "../../calls/Understood.js";
import { attempt, keepFocus, Notice, useKeys } from "../../components/index.js";
import { session } from "../../shell/session.js";
import { CallBar } from "./CallBar.js";
import { Floor } from "./Floor.js";
import { Interpreter } from "./Interpreter.js";
import { KeyGuide } from "./KeyGuide.js";
import { Lobby } from "./Lobby.js";
import { PromptBoard } from "./PromptBoard.js";
import { Queue } from "./Queue.js";

function Trouble() {
  if (link.value === "down") {
    return html`<${Notice} tone="bad">The console cannot be reached, so the automaton answers. Trying again…<//>`;
  }
  if (!presence.value.clients)
    return html`<${Notice}>No telephone client is connected, so no call can arrive.<//>`;
  return (
    catalogue.value.fault && html`<${Notice}>The last sound prompts are in use. ${catalogue.value.fault}<//>`
  );
}

function OpenCall({ call }) {
  const { study } = session.peek();
  return html`
    <${CallBar} call=${call} />
    <${ScenarioPanel} call=${call} />
    <${RequestSoFar} call=${call} />
    <${Conversation} call=${call} />
    <${Floor} call=${call} />
    ${study.wizard_language !== study.language && html`<${Interpreter} call=${call} />`}`;
}

export default function Live() {
  const call = shown.value;
  const [guide, setGuide] = useState(false);
  useKeys({ "?": () => setGuide(true) });
  // The files may have been edited by hand, and the client reads them anew for each call.
  useEffect(() => void attempt(loadPrompts), [call]);
  return html`<div class="live" onMouseDown=${keepFocus}>
    <${Queue} onGuide=${() => setGuide(true)} />
    <section class="stage" aria-label="Call">
      <${Trouble} />
      ${call ? html`<${OpenCall} key=${call} call=${call} />` : html`<${Lobby} />`}
    </section>
    <${PromptBoard} call=${call} />
    ${guide && html`<${KeyGuide} onClose=${() => setGuide(false)} />`}
  </div>`;
}
