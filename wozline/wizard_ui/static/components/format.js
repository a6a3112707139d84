const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });
const TIMES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const languageName = (code) => LANGUAGES.of(code);
export const dateTime = (iso) => TIMES.format(new Date(iso));
export const percent = (share) => `${Math.round(100 * share)}%`;
export const count = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
