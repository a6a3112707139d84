import { api } from "../shell/session.js";

const KEPT = 4;
const clips = new Map();

export const turnPath = ({ call, number }) => `/desk/${call}/${number}`;

export const fetchAudio = (turn, start = turn.start, end = turn.end) =>
  api("GET", `${turnPath(turn)}/audio?${new URLSearchParams({ start, end })}`);

/** The stretch of the track round a turn. Whole seconds keep it still while a boundary is nudged. */
export function stretchOf({ start, end }, margin) {
  return { start: Math.max(0, Math.floor(start - margin)), end: Math.ceil(end + margin) };
}

/** The last few are kept, so that the next turn can be fetched ahead. */
export function loadClip(turn, { start, end }) {
  const name = [turn.call, turn.track, start, end].join();
  if (!clips.has(name)) {
    clips.set(name, fetchAudio(turn, start, end));
    clips.get(name).catch(() => clips.delete(name));
    if (clips.size > KEPT) clips.delete(clips.keys().next().value);
  }
  return clips.get(name);
}

export const forgetClips = () => clips.clear();
