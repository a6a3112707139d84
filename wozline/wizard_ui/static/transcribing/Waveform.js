import { clock, html, useEffect, useLayoutEffect, useRef } from "/web/ui.js";
import { Notice } from "../components/index.js";
import { ActionButton } from "./chords.js";
import { loadClip, stretchOf } from "./clips.js";
import { autoplay, looping, rate, ZOOMS } from "./player.js";

export const preciseTime = (seconds) =>
  `${clock(seconds)}.${String(Math.floor((100 * seconds) % 100)).padStart(2, "0")}`;

export function playerActions(player) {
  const { playing, zoom } = player;
  const zoomBy = (step) => () => (zoom.value = Math.min(ZOOMS.length - 1, Math.max(0, zoom.value + step)));
  return [
    {
      label: "Play or pause",
      key: "Escape",
      icon: playing.value ? "pause" : "play",
      run: () => player.toggle(),
    },
    { label: "Play from the start", key: "Alt+P", icon: "refresh-cw", run: () => player.replay() },
    { label: "Back two seconds", key: "Alt+B", icon: "rewind", run: () => player.rewind(2) },
    {
      label: "Loop",
      key: "Alt+L",
      icon: "repeat",
      on: looping.value,
      run: () => (looping.value = !looping.value),
    },
    { label: "Speed", key: "Alt+S", text: `${rate.value}×`, run: () => player.slowDown() },
    { label: "Zoom out", key: "Alt+Q", icon: "zoom-out", run: zoomBy(-1) },
    { label: "Zoom in", key: "Alt+W", icon: "zoom-in", run: zoomBy(1) },
  ];
}

function Position({ player }) {
  const { time, selection } = player;
  const length = selection.value && selection.value.end - selection.value.start;
  return html`<span class="muted figures" role="timer" aria-label="Playhead">
    ${preciseTime(time.value)}${length && ` · ${length.toFixed(2)} s selected`}
  </span>`;
}

/** `recording` counts the times that the audio itself has changed. `children` join the toolbar. */
export function Waveform({ player, turn, others = [], recording = 0, onMove, children }) {
  const stage = useRef();
  const heard = useRef();
  const [margin, screens] = ZOOMS[player.zoom.value];
  const stretch = stretchOf(turn, margin);
  const name = `${turn.call}/${turn.number}`;
  const ready = player.ready.value;

  // Drawing waits until the text is on the screen.
  useEffect(
    () => player.attach(stage.current, stretch, loadClip(turn, stretch)),
    [name, stretch.start, stretch.end, recording],
  );
  useLayoutEffect(() => {
    player.selection.value = null;
    player.ready.value = false;
  }, [name]);
  useLayoutEffect(() => {
    if (player.ready.peek()) player.mark(turn, others, onMove);
  }, [ready, turn]);
  useLayoutEffect(() => {
    if (!player.ready.peek()) return;
    const isNew = heard.current !== name;
    heard.current = name;
    player.magnify(screens);
    player.seek(isNew ? turn.start : player.time.peek());
    if (isNew && autoplay.peek()) player.replay();
  }, [ready, screens]);

  return html`<section class="card waveform" aria-label="Audio" data-ready=${ready}>
    <div class="waveform-stage" ref=${stage} aria-hidden="true" onMouseDown=${(event) => event.preventDefault()} />
    ${player.problem.value && html`<${Notice} tone="bad">${player.problem.value}<//>`}
    <div class="row toolbar">
      ${playerActions(player).map((action) => html`<${ActionButton} action=${action} />`)}
      <label class="row muted">
        <input type="checkbox" checked=${autoplay.value} onChange=${(event) => (autoplay.value = event.target.checked)} />
        Autoplay
      </label>
      <${Position} player=${player} />
      <span class="grow" />
      ${children}
    </div>
  </section>`;
}
