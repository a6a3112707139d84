import { signal } from "/web/ui.js";
import { playSound } from "../components/index.js";
import { api, session } from "../shell/session.js";
import { onMessage } from "./desk.js";

/** { prompts, holding, fault }, as /api/prompts gives it. */
export const catalogue = signal({ prompts: [] });

export async function loadPrompts() {
  const fresh = await api("GET", "/prompts");
  if (JSON.stringify(fresh) !== JSON.stringify(catalogue.peek())) catalogue.value = fresh;
}

export const findPrompt = (name) => catalogue.value.prompts.find((prompt) => prompt.name === name);

/** The prompt in the wizard's language, where it has been put into it. */
export const glossOf = (prompt) => prompt.gloss[session.peek().study.wizard_language] ?? prompt.text;

export const byTask = (prompts) => [...Map.groupBy(prompts, (prompt) => prompt.task)];

export function preview(prompt, slots) {
  return playSound(prompt.name, () => api("POST", "/previews", { prompt: prompt.name, slots }));
}

onMessage("prompts", loadPrompts);
