// Unsaved text outlives a reload and a crashed tab. It is dropped on signing out, or after a day.
import { signal } from "/web/ui.js";
import { session } from "../shell/session.js";

const PREFIX = "draft/";
const LIFE_MILLISECONDS = 24 * 3600 * 1000;
const storedKeys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));

/** An object of unsaved values, by field. */
export class Drafts {
  #key;
  #fields;

  constructor(name) {
    this.#key = `${PREFIX}${session.peek().user.name}/${name}`;
    this.#fields = signal(JSON.parse(localStorage.getItem(this.#key))?.fields ?? {});
  }

  get all() {
    return this.#fields.value;
  }

  /** Without a value, the field's draft is dropped. */
  set(field, value) {
    const { [field]: _old, ...fields } = this.#fields.peek();
    if (value !== undefined) fields[field] = value;
    this.#fields.value = fields;
    if (Object.keys(fields).length)
      localStorage.setItem(this.#key, JSON.stringify({ fields, at: Date.now() }));
    else localStorage.removeItem(this.#key);
  }
}

export function forgetDrafts() {
  for (const key of storedKeys()) localStorage.removeItem(key);
}

for (const key of storedKeys()) {
  if (Date.now() - JSON.parse(localStorage.getItem(key)).at > LIFE_MILLISECONDS) localStorage.removeItem(key);
}
