// Moving, splitting, merging and adding turns, and taking it back.
import { toast } from "../../components/index.js";
import { api } from "../../shell/session.js";
import { turnPath } from "../../transcribing/clips.js";
import { dropDrafts, freshDraft, keepDraft, keptDraft } from "./draft.js";

async function redraw(bench, action, body) {
  const [turn, draft] = [bench.turn.peek(), keptDraft(bench.turn.peek())];
  const answer = await bench.send(action, body);
  bench.remember({ label: action, turn, steps: answer.steps, draft });
  return answer;
}

/** An unreviewed text is stored without its markup, which stays in the draft until it is saved. */
function keepMarkup(turn, markup, draft = freshDraft(turn)) {
  const { language } = turn;
  const seen = { ...draft.seen, [language]: turn.texts[language].version };
  keepDraft(turn, { ...draft, texts: { ...draft.texts, [language]: markup.trim() }, seen, edited: true });
}

function transcriptOf(bench) {
  const [{ language }, { texts, seen }] = [bench.turn.peek(), bench.draft.peek()];
  return { text: texts[language], seen: seen[language] };
}

export async function move(bench, edges) {
  const { start, end } = bench.turn.peek();
  bench.turn.value = (await redraw(bench, "move", { start, end, ...edges })).turn;
}

/** The audio is cut at the playhead, and the text at `caret`. */
export async function split(bench, caret) {
  const { text, seen } = transcriptOf(bench);
  const halves = { text: text.slice(0, caret), rest: text.slice(caret) };
  const at = Math.round(1000 * bench.player.time.peek()) / 1000;
  const { turn, result: number } = await redraw(bench, "split", { ...halves, seen, at });
  keepMarkup(turn, halves.text, keptDraft(turn));
  bench.show(turn);
  keepMarkup(await api("POST", `${turnPath({ ...turn, number })}/lease`), halves.rest);
  toast(`The second half is turn ${number}.`);
}

export async function merge(bench) {
  const { turn, result: markup } = await redraw(bench, "merge", transcriptOf(bench));
  keepMarkup(turn, markup, keptDraft(turn));
  bench.show(turn);
}

export async function add(bench) {
  const stretch = bench.player.selection.peek();
  if (!stretch) throw new Error("Drag over the missed speech first. Zoom out to see more of the call.");
  const { turn, result: number } = await redraw(bench, "add", stretch);
  await bench.open({ ...turn, number });
}

/** A save is never taken back: its turn is opened again, where the history has every earlier text. */
export async function undo(bench) {
  const { label, turn, steps, draft } = bench.undoable.peek().at(-1) ?? {};
  if (!turn) throw new Error("There is nothing to undo.");
  const forget = () => (bench.undoable.value = bench.undoable.peek().slice(0, -1));
  if (!steps) {
    await bench.open(turn);
    forget();
    return toast("This is the turn that you saved. Its history has the earlier texts.");
  }
  const undone = await api("POST", `${turnPath(turn)}/undo`, { steps }).catch((failure) => {
    if (failure.status === 409) forget();
    throw new Error(failure.message);
  });
  forget();
  if (label === "split" || label === "merge") {
    dropDrafts(
      turn.call,
      steps.map((step) => step.number),
    );
    if (draft) keepMarkup(undone.turn, draft.texts[turn.language], draft);
  }
  bench.show(undone.turn);
}
