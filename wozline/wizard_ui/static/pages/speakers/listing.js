import { html, useState } from "/web/ui.js";
import { Button, useResource, useSettled } from "../../components/index.js";
import { api } from "../../shell/session.js";

/** A list that is searched and paged by the console. */
export function useListing(path, placeholder) {
  const [filter, setFilter] = useState({ search: "", offset: 0 });
  const query = useSettled(new URLSearchParams(filter).toString(), 150);
  const resource = useResource(() => api("GET", `${path}?${query}`), [query]);
  const change = (changes) => setFilter({ ...filter, offset: 0, ...changes });
  const next = resource.data?.next;
  return {
    ...resource,
    filter,
    change,
    search: html`<input class="control speaker-search" type="search" aria-label="Search" placeholder=${placeholder}
      maxlength="200" onInput=${(event) => change({ search: event.target.value })} />`,
    pager: html`<div class="row end">
      ${filter.offset > 0 && html`<${Button} onClick=${() => change({})}>First<//>`}
      ${next && html`<${Button} icon="chevron-right" onClick=${() => change({ offset: next })}>Next<//>`}
    </div>`,
  };
}

export const spaced = (code) => code?.replace(/\d{3}(?=\d)/g, "$& ");
