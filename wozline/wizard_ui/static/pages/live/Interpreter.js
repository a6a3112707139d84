import { html, Icon, useEffect, useMemo, useRef, useState } from "/web/ui.js";
import { Drafts } from "../../calls/drafts.js";
import {
  attempt,
  Badge,
  Button,
  Key,
  languageName,
  leaveField,
  Meter,
  toast,
  useKeys,
  useRecorder,
  useSettled,
} from "../../components/index.js";
import { api, session } from "../../shell/session.js";
import { refusal } from "./playing.js";

const MAX_DICTATION_SECONDS = 60;

/** The wizard's reply in their own language. The caller hears only a translation that has been on show. */
export function Interpreter({ call }) {
  const { wizard_language: source, language: target, doubtful } = session.peek().study;
  const drafts = useMemo(() => new Drafts(`${call.id}/reply`), [call]);
  const recorder = useRecorder();
  const input = useRef();
  const [busy, setBusy] = useState("");
  // `translation` is { of, text, engine, confidence }, and has no engine once the wizard has changed it.
  const { reply = "", translation } = drafts.all;
  const isCurrent = translation?.of === reply;
  const recording = recorder.state.value !== "idle";

  async function whileBusy(words, action) {
    setBusy(words);
    await attempt(action);
    setBusy("");
  }
  async function translate() {
    if (!reply.trim() || isCurrent) return;
    const [best = { text: "" }] = await api("POST", "/translations", { text: reply, source, target });
    if (drafts.all.reply === reply && drafts.all.translation?.of !== reply)
      drafts.set("translation", { ...best, of: reply });
  }
  const settled = useSettled(reply, 300);
  useEffect(() => void attempt(translate), [settled]);

  useEffect(() => void (call.mine || recorder.cancel()), [call.mine]);

  async function send() {
    if (!isCurrent) return translate();
    if (refusal(call)) return toast(refusal(call));
    if (!translation.text.trim())
      return toast(`There is no translation. Write the ${languageName(target)} yourself.`);
    await api("POST", `/calls/${call.id}/replies`, {
      source: reply,
      translation: translation.text,
      engine: translation.engine,
    });
    if (drafts.all.reply !== reply) return;
    write("");
    // As in any chat, the next sentence can follow at once, so its letters must not play prompts.
    if (input.current?.form.contains(document.activeElement)) input.current.focus();
  }
  function write(text) {
    drafts.set("reply", text || undefined);
    if (!text) drafts.set("translation");
  }
  async function dictate() {
    if (recording) return recorder.stop();
    const speech = await recorder.record(MAX_DICTATION_SECONDS, { echoCancellation: true });
    if (!speech) return;
    await whileBusy("Recognising…", async () => {
      const { text } = await api("POST", "/dictations", speech);
      if (!text) return toast("No words were recognised.");
      write([drafts.all.reply, text].filter(Boolean).join(" "));
      if (!document.activeElement.matches("input, textarea")) input.current?.focus();
    });
  }
  function submit(event) {
    event.preventDefault();
    if (!busy) whileBusy(isCurrent ? "Speaking…" : "Translating…", send);
  }
  useKeys({ ">": () => call.mine && input.current.focus(), "<": () => call.mine && attempt(dictate) });

  if (!call.mine && !(reply && call.live)) return null;
  return html`<form class="interpreter" aria-label="Interpreter" onSubmit=${submit}
    onKeyDown=${({ key }) => key === "Escape" && leaveField()}>
    <div class="entry">
      <${Icon} name="languages" />
      <input ref=${input} lang=${source} aria-label="Reply in ${languageName(source)}" maxlength="2000" autocomplete="off"
        placeholder=${busy || (recording ? "Speak now, and press < when done" : `Reply in ${languageName(source)}`)}
        value=${reply} onInput=${(event) => write(event.target.value)} />
      ${recording ? html`<${Meter} level=${recorder.level} label="Your level" />` : html`<${Key} name=">" />`}
      <${Button} quiet tabindex="-1" icon=${recording ? "square" : "mic"} tone=${recording ? "bad" : null} hotkey="<"
        label="Speak the reply" aria-pressed=${recorder.state.value === "recording"} onClick=${() => attempt(dictate)} />
    </div>
    ${
      reply &&
      html`<div class="entry" data-lags=${!isCurrent || null}>
        <span class="eyebrow" aria-hidden="true">${target}</span>
        <input lang=${target} aria-label="Reply in ${languageName(target)}" maxlength="2000" autocomplete="off"
          placeholder=${isCurrent ? "No translation yet: write your own" : "Translating…"} value=${translation?.text ?? ""}
          onInput=${(event) => drafts.set("translation", { of: reply, text: event.target.value })} />
        ${isCurrent && translation.confidence < doubtful && html`<${Badge} tone="warn">doubtful<//>`}
        <${Button} type="submit" tone="accent" icon="send" hotkey="Enter">Say<//>
      </div>`
    }
  </form>`;
}
