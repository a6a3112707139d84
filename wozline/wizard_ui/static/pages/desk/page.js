import { html, useEffect, useMemo } from "/web/ui.js";
import {
  Button,
  count,
  Empty,
  keepFocus,
  languageName,
  Notice,
  useEvery,
  useResource,
  useUnsaved,
} from "../../components/index.js";
import { replaceRoute } from "../../shell/route.js";
import { api, session } from "../../shell/session.js";
import { Bench } from "./bench.js";
import { LABELS, TRANSCRIPT } from "./draft.js";
import { undo } from "./redrawing.js";
import { Workplace } from "./Workplace.js";

const RENEWAL_MILLISECONDS = 60_000;
const NO_CHOICES = { types: [], answers: [], concepts: [] };

function Jobs({ bench, hasLabels }) {
  const jobs = [
    [TRANSCRIPT, "Transcribe"],
    ...session.value.study.translate_to.map((code) => [code, `Translate into ${languageName(code)}`]),
    ...(hasLabels ? [[LABELS, "Label"]] : []),
  ];
  return html`<div class="row toolbar" role="group" aria-label="Queues">
    ${jobs.map(
      ([
        job,
        title,
      ]) => html`<${Button} quiet aria-pressed=${job === bench.job.value} onClick=${() => bench.workAfterwards(() => bench.begin(job))}>
        ${title}<span class="figures desk-count">${bench.waiting.value[job]?.toLocaleString()}</span>
      <//>`,
    )}
  </div>`;
}

function Idle({ bench }) {
  const left = bench.waiting.value[bench.job.value];
  return html`<${Empty} icon="check-check" tone="good" title="Nothing is waiting for you">
    <p>
      ${left ? `What is left (${count(left, "turn")}) was skipped, is in other hands, or belongs to a call that is going on.` : "Turns come here when their call is over. Translations and labels follow their transcript."}
    </p>
    <div class="row">
      ${bench.undoable.value.length > 0 && html`<${Button} icon="undo-2" onClick=${() => bench.work(() => undo(bench))}>Back to the last turn<//>`}
      <${Button} icon="refresh-cw" onClick=${() => bench.work(() => bench.begin())}>Look again<//>
    </div>
  <//>`;
}

function UnconfirmedSave({ bench }) {
  useUnsaved(bench.busy.value && bench.turn.value && !bench.locked.value);
}

export default function Desk({ path: [call, number] }) {
  const bench = useMemo(() => new Bench(), []);
  const { data: choices = NO_CHOICES } = useResource(() => api("GET", "/desk/labels"));
  const [turn, error, saved] = [bench.turn.value, bench.error.value, bench.saved.value];

  useEffect(() => {
    const shown = bench.turn.peek();
    if (call && number) {
      if (shown?.call !== call || String(shown.number) !== number)
        bench.workAfterwards(() => bench.open({ call, number }));
    } else if (shown) replaceRoute("desk", shown.call, String(shown.number));
    else if (shown === undefined && !bench.error.peek()) bench.work(() => bench.begin());
  }, [call, number]);
  useEffect(() => () => bench.close(), []);
  // A tab that is left open gives its turn up.
  useEvery(RENEWAL_MILLISECONDS, () => document.hasFocus() && bench.refresh());

  return html`<div class="desk" onMouseDown=${keepFocus}>
    <header class="row">
      <h1>Desk</h1>
      <${Jobs} bench=${bench} hasLabels=${choices.types.length > 0} />
      <span class="grow" />
      <span class="muted figures" role="status">${saved > 0 && `${count(saved, "turn")} saved`}</span>
    </header>
    ${error && html`<${Notice} tone="bad">${error}<//>`}
    ${turn && html`<${Workplace} bench=${bench} choices=${choices} />`}
    <${UnconfirmedSave} bench=${bench} />
    ${turn === null && html`<${Idle} bench=${bench} />`}
  </div>`;
}
