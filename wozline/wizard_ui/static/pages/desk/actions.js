import { wordAt } from "../../transcribing/words.js";
import { add, merge, move, split, undo } from "./redrawing.js";

/** What the desk's keys and buttons do, in the groups of the key guide. `show` opens a dialog. */
export function deskActions(bench, field, show) {
  const turn = bench.turn.value;
  const work = (action) => () => bench.work(action);
  const turns = turn.dialog.filter((line) => line.number !== undefined);
  const neighbour = (step) => turns[turns.findIndex((line) => line.number === turn.number) + step];
  const go = (step) => work(() => neighbour(step) && bench.open(neighbour(step)));
  const edge = (side) =>
    work(() => move(bench, { [side]: Math.round(1000 * bench.player.time.peek()) / 1000 }));
  const last = bench.undoable.value.at(-1);
  return {
    turns: [
      { label: "Save and go on", key: "Enter", run: work(() => bench.save()) },
      {
        label: "Save with translations and labels checked",
        key: "Ctrl+Enter",
        run: work(() => bench.save(true)),
      },
      { label: "Skip for now", key: "Alt+N", run: work(() => bench.skip()) },
      { label: "Previous turn of the dialog", key: "Alt+ArrowUp", run: go(-1) },
      { label: "Next turn of the dialog", key: "Alt+ArrowDown", run: go(1) },
      {
        label: "Play from the word at the caret",
        key: "Alt+J",
        run: () => bench.player.playFrom((wordAt(field.current, turn.words) ?? turn).start),
      },
    ],
    boundaries: [
      { label: "Start at the playhead", text: "Start", key: "Alt+I", run: edge("start") },
      { label: "End at the playhead", text: "End", key: "Alt+O", run: edge("end") },
      {
        label: "Split at the playhead and the caret",
        text: "Split",
        icon: "scissors",
        key: "Alt+X",
        run: work(() => split(bench, field.current.selectionStart)),
      },
      {
        label: "Merge with the next turn",
        text: "Merge",
        icon: "merge",
        key: "Alt+M",
        run: work(() => merge(bench)),
      },
      {
        label: "Add the selection as a turn",
        text: "Add",
        icon: "plus",
        key: "Alt+A",
        run: work(() => add(bench)),
      },
    ],
    tools: [
      {
        label: last ? `Undo the ${last.label}` : "Undo",
        text: "Undo",
        icon: "undo-2",
        key: "Alt+Z",
        disabled: !last,
        run: work(() => undo(bench)),
      },
      { label: "History", text: "History", icon: "history", key: "Alt+H", run: () => show("history") },
      { label: "Redact", text: "Redact", icon: "eraser", key: "Alt+R", run: () => show("redaction") },
      { label: "Keys", text: "Keys", icon: "keyboard", key: "Alt+K", run: () => show("keys") },
    ],
  };
}
