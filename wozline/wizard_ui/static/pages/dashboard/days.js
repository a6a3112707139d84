const DAY = 24 * 3600 * 1000;
const DATES = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", timeZone: "UTC" });

/** Rows with a `day`, spread over the calendar so that days without calls take their room. */
export function byDay(rows) {
  const known = new Map(rows.map((row) => [Date.parse(row.day), row]));
  const [first, last] = [rows[0], rows.at(-1)].map((row) => Date.parse(row?.day));
  const days = Array.from({ length: (last - first) / DAY + 1 }, (_, place) => first + place * DAY);
  return {
    labels: days.map((day) => DATES.format(day)),
    values: (read, otherwise = null) =>
      days.map((day) => (known.has(day) ? read(known.get(day)) : otherwise)),
  };
}
