import { html, useRef } from "/web/ui.js";
import { CallList } from "./CallList.js";
import { StoredCall } from "./StoredCall.js";

/** The place is a call's id, or the list's query with its "?". */
export default function Calls({ path: [place = ""] }) {
  const query = useRef("");
  if (place && !place.startsWith("?"))
    return html`<${StoredCall} key=${place} id=${place} list="#/calls/${query.current}" />`;
  query.current = place;
  return html`<${CallList} query=${place} />`;
}
