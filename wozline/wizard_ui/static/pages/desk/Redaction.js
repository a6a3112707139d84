import { html, useEffect, useMemo, useState } from "/web/ui.js";
import { Button, count, Dialog, Field, Form, Notice } from "../../components/index.js";
import { forgetClips } from "../../transcribing/clips.js";
import { preciseTime } from "../../transcribing/Waveform.js";
import { dropDrafts } from "./draft.js";

function Outcome({ call, done: { turns, also_said_in: also, models, releases, warning }, onClose }) {
  const links = also.map(
    (number) => html` <a href="#/desk/${call}/${number}" onClick=${onClose}>turn ${number}</a>`,
  );
  return html`<p role="status"><strong>Redacted, in ${count(turns.length, "turn")}.</strong> The translations and labels must be made again.</p>
    ${also.length > 0 && html`<${Notice}>The words are also in other turns, which need a redaction of their own:${links}<//>`}
    ${models.length > 0 && html`<p>These models had learned from the call, and are retired: ${models.join(", ")}.</p>`}
    ${releases.length > 0 && html`<${Notice}>These still hold the call. Withdraw them, and every copy: ${releases.join(", ")}<//>`}
    ${warning && html`<${Notice}>${warning}<//>`}
    <div class="row end"><${Button} tone="accent" onClick=${onClose}>Done<//></div>`;
}

/** Starts from what is selected in the transcript and in the waveform. */
export function Redaction({ bench, field, onClose }) {
  const turn = bench.turn.value;
  const [done, setDone] = useState(null);
  const { words, kept, stretch, isWhole } = useMemo(() => {
    const { value, selectionStart, selectionEnd } = field.current;
    const chosen = value.slice(selectionStart, selectionEnd).trim();
    const from = value.indexOf(chosen, selectionStart);
    const selection = bench.player.selection.peek();
    return {
      words: chosen,
      kept: chosen ? `${value.slice(0, from)}[redacted]${value.slice(from + chosen.length)}` : value,
      stretch: selection ?? { start: turn.start, end: turn.end },
      isWhole: !selection,
    };
  }, []);

  // The editor is made anew, so the dialog cannot give the focus back by itself.
  useEffect(() => () => field.current?.focus(), []);

  async function redact(texts) {
    const outcome = await bench.send("redactions", {
      ...texts,
      ...stretch,
      seen: bench.draft.peek().seen[turn.language],
    });
    // The browser must not keep the words either.
    dropDrafts(turn.call, outcome.turns);
    forgetClips();
    bench.undoable.value = [];
    bench.player.selection.value = null;
    await bench.workAfterwards(() => bench.open(turn));
    bench.recording.value += 1;
    setDone(outcome);
  }

  const where = `${preciseTime(stretch.start)} to ${preciseTime(stretch.end)}`;
  return html`<${Dialog} wide title="Redact" onClose=${onClose}>
    ${
      done
        ? html`<${Outcome} call=${turn.call} done=${done} onClose=${onClose} />`
        : html`<${Form} onSubmit=${redact}>
          ${
            turn.track_seconds > 0 &&
            (isWhole
              ? html`<${Notice}>Nothing is selected in the waveform, so the whole turn is silenced: ${where}.<//>`
              : html`<p>The audio from <strong>${where}</strong> becomes silence.</p>`)
          }
          <${Field} label="Words to remove" name="words" required maxlength="500" autocomplete="off" defaultValue=${words} />
          <${Field} as="textarea" label="Transcript that stays" name="transcript" rows="3" defaultValue=${kept}
            hint="Write [redacted] in their place." />
          <p class="muted">The turn's earlier texts, translations, n-best lists, labels and memory entries go too. This cannot be undone.</p>
          <div class="row end"><${Button} type="submit" tone="bad" icon="eraser">Redact for good<//></div>
        <//>`
    }
  <//>`;
}
