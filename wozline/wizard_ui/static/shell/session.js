import { signal } from "/web/ui.js";
import { replaceRoute } from "./route.js";

/** While signed in: { user, csrf, pages, study }. */
export const session = signal(null);
export const signInProblem = signal("");
export const justWelcomed = signal(false);

class ApiError extends Error {
  constructor(status, data) {
    super(data.error);
    Object.assign(this, { status, data });
  }
}

/** Sends JSON, or a Blob as it is. Gives JSON, or a Blob for any other answer. Throws a message fit to show. */
export async function api(method, path, body) {
  const json = body !== undefined && !(body instanceof Blob);
  const response = await fetch(`/api${path}`, {
    method,
    body: json ? JSON.stringify(body) : body,
    headers: {
      "X-CSRF-Token": session.peek()?.csrf ?? "",
      ...(json && { "Content-Type": "application/json" }),
    },
  }).catch(() => {
    throw new ApiError(0, { error: "The console cannot be reached." });
  });
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  if (response.ok) return isJson ? response.json() : response.blob();
  // The page starts afresh, so that nothing of this person's calls is left for the next.
  if (response.status === 401 && session.peek()) location.reload();
  const failure = { error: `The console failed (${response.status}). Its log says why.` };
  throw new ApiError(response.status, isJson ? await response.json() : failure);
}

export async function resume() {
  session.value = await api("GET", "/session").catch(() => session.peek());
}

export async function signIn(credentials) {
  session.value = await api("POST", "/session", credentials);
}

export async function redeemLink(link) {
  replaceRoute();
  try {
    await signIn({ link });
    justWelcomed.value = true;
  } catch (error) {
    signInProblem.value = error.message;
    await resume();
  }
}

export async function signOut() {
  await api("DELETE", "/session");
  location.reload();
}
