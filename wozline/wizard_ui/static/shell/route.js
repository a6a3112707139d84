import { signal } from "/web/ui.js";
import { leaveWhenAgreed } from "../components/index.js";

const read = () => location.hash.split("/").slice(1);

/** The address after "#/", in pieces: the page's name, and then whatever the page likes. */
export const route = signal(read());

export function replaceRoute(...pieces) {
  history.replaceState(null, "", `#/${pieces.join("/")}`);
  route.value = pieces;
}

addEventListener("hashchange", () => {
  const wanted = read();
  // The address stays that of the page on show, for as long as it asks about unsaved work.
  history.replaceState(null, "", `#/${route.value.join("/")}`);
  leaveWhenAgreed(() => replaceRoute(...wanted));
});
