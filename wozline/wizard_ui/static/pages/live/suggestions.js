import { useEffect, useRef, useState } from "/web/ui.js";
import { catalogue, findPrompt } from "../../calls/prompts.js";
import { useResource } from "../../components/index.js";
import { api } from "../../shell/session.js";

export const PLACES = 4;
const PATIENCE_MILLISECONDS = 1500; // for a hypothesis, after which the suggestion does without

/** The latest prompt or turn of the caller's. Each brings one suggestion. */
function momentOf(call) {
  const { holding } = catalogue.value;
  const counts = (item) => (item.kind === "prompt" ? item.prompt !== holding : item.track === "caller");
  return call?.live && call.consented.value ? call.items.value.findLast(counts) : undefined;
}

/** Whether the turn has been over for too long to wait for its words. */
function useOverdue(turn) {
  const [overdue, setOverdue] = useState(null);
  useEffect(() => {
    if (!turn) return;
    const timer = setTimeout(() => setOverdue(turn), PATIENCE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [turn]);
  return Boolean(turn) && (overdue === turn || turn.postponed.value);
}

/**
 * Gives the `likely` prompts, and the one of them that is `suggested`. There is none from the start of the
 * caller's speech until its words are in. Once made, it stands: a later hypothesis moves only the others.
 */
export function useSuggestions(call) {
  const moment = momentOf(call);
  const turn = moment?.kind === "turn" ? moment : null;
  const ended = Boolean(turn) && turn.end.value !== null;
  const ready = !turn || (ended && Boolean(turn.hypothesis.value));
  const { data } = useResource(
    async () => ({
      moment,
      ended,
      ready,
      names: moment ? await api("GET", `/calls/${call.id}/suggestions`) : [],
    }),
    [moment, ended, ready, call?.hypotheses.value],
  );
  const overdue = useOverdue(ended ? turn : null);
  const made = useRef({});
  const current = moment && data?.moment === moment;
  if (current && made.current.moment !== moment && (data.ready || (data.ended && overdue && !ready)))
    made.current = { moment, name: data.names[0] };
  if (!moment) return { likely: [] };
  const suggested = made.current.moment === moment ? findPrompt(made.current.name) : undefined;
  const likely = new Set([suggested, ...(data?.names ?? []).map(findPrompt)].filter(Boolean));
  return { likely: [...likely].slice(0, PLACES), suggested };
}
