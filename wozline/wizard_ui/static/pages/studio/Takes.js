import { decode, RATE } from "/web/audio/ulaw.js";
import { html, useMemo, useRef, useState } from "/web/ui.js";
import { loudspeaker } from "../../calls/ear.js";
import { preview } from "../../calls/prompts.js";
import {
  attempt,
  Badge,
  Button,
  Meter,
  stopSound,
  useRecorder,
  useResource,
  useUnsaved,
} from "../../components/index.js";
import { api } from "../../shell/session.js";

const MAX_SECONDS = 300;
const BARS = 140;
// The studio does its own levelling, and a browser's processing would only colour the voice.
const UNPROCESSED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

function Waveform({ samples }) {
  const bars = useMemo(() => {
    const width = samples.length / BARS;
    return Array.from({ length: BARS }, (_, bar) => {
      const slice = samples.subarray(bar * width, (bar + 1) * width);
      const peak = Math.max(0.01, ...slice.map(Math.abs));
      return `M${bar + 0.5} ${-peak}V${peak}`;
    }).join("");
  }, [samples]);
  return html`<svg class="waveform" viewBox="0 -1 ${BARS} 2" preserveAspectRatio="none" role="img" aria-label="Waveform">
    <path d=${bars} />
  </svg>`;
}

async function savedSamples({ name, seconds }) {
  if (!seconds) return null;
  const wav = await api("POST", "/previews", { prompt: name });
  return (await loudspeaker.context.decodeAudioData(await wav.arrayBuffer())).getChannelData(0);
}

/** A take is µ-law, trimmed and levelled by the console: just what the line will carry. */
export function Takes({ prompt, text, take, onTake }) {
  const recorder = useRecorder();
  const picker = useRef();
  const [busy, setBusy] = useState(false);
  const saved = useResource(() => savedSamples(prompt), [prompt.version]).data;
  const samples = useMemo(() => (take ? decode(take) : saved), [take, saved]);
  const recording = recorder.state.value === "recording";
  useUnsaved(recording || busy);

  function play(ulaw) {
    stopSound();
    loudspeaker.clear();
    if (ulaw) loudspeaker.play(ulaw);
  }
  async function prepare(path, body) {
    setBusy(true);
    await attempt(async () => {
      const ulaw = new Uint8Array(await (await api("POST", path, body)).arrayBuffer());
      onTake(ulaw);
      play(ulaw);
    });
    setBusy(false);
  }
  async function record() {
    play(null);
    const speech = await recorder.record(MAX_SECONDS, UNPROCESSED);
    if (speech) await prepare("/takes", speech);
  }
  function upload({ target }) {
    const [file] = target.files;
    if (file) prepare("/takes", file.slice(0, file.size, "application/octet-stream"));
    target.value = "";
  }

  return html`<div class="takes card" role="group" aria-label="Audio">
    <div class="row">
      <${Button} icon="play" label="Hear it as the phone will sound" disabled=${!samples || recording}
        onClick=${() => (take ? play(take) : attempt(() => preview(prompt)))} />
      ${samples ? html`<${Waveform} samples=${samples} />` : html`<p class="waveform muted">No audio yet</p>`}
      ${samples && html`<span class="muted figures">${(samples.length / RATE).toFixed(1)} s</span>`}
    </div>
    <div class="row">
      ${
        recording
          ? html`<${Button} icon="square" tone="bad" onClick=${() => recorder.stop()}>Stop<//>
            <${Meter} level=${recorder.level} label="Your level" />`
          : html`<${Button} icon="mic" disabled=${busy} onClick=${() => attempt(record)}>Record<//>`
      }
      <${Button} icon="upload" disabled=${busy || recording} onClick=${() => picker.current.click()}>Upload<//>
      <${Button} icon="sparkles" disabled=${busy || recording || !text.trim()}
        onClick=${() => prepare("/takes/synthetic", { text })}>Synthesise<//>
      <input ref=${picker} hidden type="file" accept=".wav,.flac,.mp3,.ogg,.opus" onChange=${upload} />
      <span class="grow" />
      ${take && html`<${Badge} tone="accent">New take, not saved<//><${Button} quiet onClick=${() => onTake(null)}>Discard<//>`}
    </div>
  </div>`;
}
