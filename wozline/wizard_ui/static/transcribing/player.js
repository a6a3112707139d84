import { batch, signal } from "/web/ui.js";
import { remembered } from "../shell/preferences.js";
import { createSurfer } from "./surfer.js";

const RATES = [1, 0.75, 0.5];
// Each level has the seconds shown round the turn, and how many screens they fill.
export const ZOOMS = [
  [45, 1],
  [8, 1],
  [0.5, 1],
  [0.5, 2],
  [0.5, 4],
  [0.5, 8],
];
const USUAL_ZOOM = 2;
const CLOSE = 0.02; // seconds

export const autoplay = remembered("desk-autoplay", true);
export const looping = remembered("desk-loop", false);
export const rate = remembered("desk-rate", 1);

/** The plugin would stack labels that overlap, so each is cut to its word's width. */
function label({ text }) {
  const element = Object.assign(document.createElement("div"), { textContent: text, title: text });
  element.style.cssText =
    "margin: 0 1px; overflow: hidden; white-space: nowrap; cursor: pointer; pointer-events: auto";
  return element;
}

/** Plays and draws one turn. Its times are those of the track. */
export class Player {
  ready = signal(false);
  playing = signal(false);
  time = signal(0);
  selection = signal(null);
  zoom = signal(USUAL_ZOOM);
  problem = signal("");
  #surfer;
  #regions;
  #offset = 0;
  #span;
  #stopAt = null;
  #onMove;

  /** Until the returned function is called. `clip` promises the audio of `stretch`. */
  attach(container, stretch, clip) {
    const { surfer, regions } = createSurfer(container, stretch);
    [this.#surfer, this.#regions, this.#offset] = [surfer, regions, stretch.start];
    const current = () => this.#surfer === surfer;
    this.#listen();
    clip
      .then(async (audio) => {
        if (current()) await surfer.loadBlob(audio);
        if (current()) this.ready.value = true;
      })
      .catch((error) => {
        if (current()) this.problem.value = error.message;
      });
    return () => {
      this.#surfer = undefined;
      surfer.destroy();
      batch(() => {
        this.ready.value = this.playing.value = false;
        this.problem.value = "";
      });
    };
  }

  /** `span` may have timed `words`. `others` are the track's other turns. `onMove` lets its ends be dragged. */
  mark(span, others, onMove) {
    [this.#span, this.#onMove] = [span, onMove];
    const add = ({ start, end }, options) => {
      const place = { start: start - this.#offset, end: end - this.#offset };
      if (place.end > 0 && place.start < this.#surfer.getDuration() && end > start) {
        this.#regions.addRegion({ ...place, drag: false, color: "transparent", ...options });
      }
    };
    this.#regions.clearRegions();
    for (const other of others) add(other, { id: "other", resize: false, content: `Turn ${other.number}` });
    for (const word of span.words ?? []) add(word, { id: "word", resize: false, content: label(word) });
    add(span, { id: "turn", resize: Boolean(onMove), minLength: 0.05 });
    if (this.selection.peek()) add(this.selection.peek(), { id: "selection" });
  }

  magnify(screens) {
    const width = screens * this.#surfer.getWidth();
    if (screens > 1 || this.#surfer.options.minPxPerSec) {
      this.#surfer.zoom(screens > 1 ? width / this.#surfer.getDuration() : 0);
    }
  }

  seek(time) {
    const within = Math.min(Math.max(0, time - this.#offset), this.#surfer?.getDuration() ?? 0);
    this.#surfer?.setTime(within);
  }

  /** The selection, or else the turn, from its start. */
  replay() {
    if (this.ready.peek()) this.#play(this.#range().start);
  }

  toggle() {
    if (!this.ready.peek()) return;
    const time = this.time.peek();
    const over = [this.#range().end, this.#offset + this.#surfer.getDuration()];
    if (this.#surfer.isPlaying()) this.#surfer.pause();
    else if (over.some((end) => Math.abs(time - end) < CLOSE)) this.replay();
    else this.#play(time);
  }

  rewind(seconds) {
    this.playFrom(this.time.peek() - seconds);
  }

  playFrom(time) {
    if (this.ready.peek()) this.#play(Math.max(this.#offset, time));
  }

  slowDown() {
    rate.value = RATES[(RATES.indexOf(rate.peek()) + 1) % RATES.length];
    this.#surfer?.setPlaybackRate(rate.peek(), true);
  }

  #range() {
    return this.selection.peek() ?? this.#span;
  }

  #play(from) {
    const { end } = this.#range();
    this.#stopAt = from < end - CLOSE ? end : null;
    this.seek(from);
    this.#surfer.setPlaybackRate(rate.peek(), true);
    // A browser refuses to play before its user has touched the page.
    this.#surfer.play().catch(() => {});
  }

  #reachEnd() {
    if (looping.peek()) return this.replay();
    const end = this.#stopAt;
    this.#stopAt = null;
    this.#surfer.pause();
    this.seek(end);
  }

  #select(region) {
    for (const old of this.#regions.getRegions()) if (old.id === "selection" && old !== region) old.remove();
    this.selection.value = region && this.#placeOf(region);
  }

  #placeOf({ start, end }) {
    const onTrack = (time) => Math.round(1000 * (time + this.#offset)) / 1000;
    return { start: onTrack(start), end: onTrack(end) };
  }

  #listen() {
    const surfer = this.#surfer;
    surfer.on("play", () => (this.playing.value = true));
    surfer.on("pause", () => (this.playing.value = false));
    surfer.on("finish", () => this.#stopAt !== null && this.#reachEnd());
    surfer.on("timeupdate", (time) => {
      if (!this.ready.peek()) return;
      this.time.value = time + this.#offset;
      if (this.#stopAt !== null && surfer.isPlaying() && this.time.peek() >= this.#stopAt) this.#reachEnd();
    });
    surfer.on("interaction", (time) => {
      this.#select(null);
      this.#stopAt = time + this.#offset < this.#span?.end ? this.#span.end : null;
    });
    this.#regions.enableDragSelection({ id: "selection", drag: false, color: "transparent" });
    this.#regions.on("region-created", (region) => {
      if (region.id !== "selection" || !region.updatingSide) return; // Not drawn by hand.
      this.#select(region);
      this.replay();
    });
    this.#regions.on("region-clicked", (region, event) => {
      if (region.id !== "word") return;
      event.stopPropagation();
      this.#select(null);
      this.playFrom(this.#placeOf(region).start);
    });
    this.#regions.on("region-updated", (region, side) => {
      if (region.id === "selection") this.#select(region);
      else this.#onMove({ [side]: this.#placeOf(region)[side] });
    });
  }
}
