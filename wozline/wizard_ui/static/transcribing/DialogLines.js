import { clock, html, Icon, useLayoutEffect, useRef } from "/web/ui.js";

function Line({ line, here, onOpen }) {
  const speaker =
    line.number === undefined
      ? "Prompt"
      : `${line.track === "caller" ? "Caller" : "Wizard"} · ${line.number}`;
  const content = html`
    <span class="row muted small figures">
      <span class="grow">${speaker}</span>
      ${line.reviewed && html`<span role="img" aria-label="Reviewed"><${Icon} name="check" /></span>`}${clock(line.start)}
    </span>
    <span lang=${line.language}>${line.text || "…"}</span>`;
  return html`<li data-prompt=${line.number === undefined} aria-current=${here || null}>
    ${onOpen && line.number !== undefined ? html`<button type="button" onClick=${() => onOpen(line)}>${content}</button>` : html`<div>${content}</div>`}
  </li>`;
}

/** The turns and prompts round turn `number`. */
export function DialogLines({ lines, number, onOpen }) {
  const list = useRef();
  useLayoutEffect(() => {
    const here = list.current.querySelector("[aria-current]");
    list.current.scrollTop = here ? here.offsetTop - list.current.clientHeight / 3 : 0;
  }, [lines[0]?.start, lines.length, number]);
  return html`<ol class="dialog-lines" ref=${list} aria-label="The dialog" tabindex="0">
    ${lines.map((line) => html`<${Line} line=${line} here=${line.number === number} onOpen=${onOpen} />`)}
  </ol>`;
}
