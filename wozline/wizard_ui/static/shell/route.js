import { signal } from "/web/ui.js";

const read = () => location.hash.split("/").slice(1);

/** The address after "#/", in pieces: the page's name, and then whatever the page likes. */
export const route = signal(read());

export function replaceRoute(...pieces) {
  history.replaceState(null, "", `#/${pieces.join("/")}`);
  route.value = pieces;
}

addEventListener("hashchange", () => {
  route.value = read();
});
