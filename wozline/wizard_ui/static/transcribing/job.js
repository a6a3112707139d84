import { html, useEffect } from "/web/ui.js";
import { useResource } from "../components/index.js";
import { api } from "../shell/session.js";

const POLL_MILLISECONDS = 700;

/** A resource that has a `job`, and is fetched again for as long as that runs. */
export function useJob(path) {
  const resource = useResource(() => api("GET", path));
  const running = resource.data?.job?.state === "running";
  useEffect(() => {
    const timer = running && setTimeout(resource.reload, POLL_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [resource.data, resource.error]);
  return { ...resource, running };
}

export function Working({ children }) {
  return html`<p class="row muted" role="status"><progress aria-label="Progress" />${children}</p>`;
}
