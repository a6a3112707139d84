import "/web/vendor/chart.js";
import { html, signal, useEffect, useRef, useState } from "/web/ui.js";
import { Button, Table } from "../../components/index.js";
import { theme } from "../../shell/preferences.js";

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const isDark = signal(darkSystem.matches);
darkSystem.onchange = () => (isDark.value = darkSystem.matches);

const plain = (value) => value.toLocaleString(undefined, { maximumFractionDigits: 2 });

/** A canvas knows nothing of tokens.css, so each colour is tried on the element and read back. */
function colourOf(canvas, token) {
  canvas.style.color = `var(--${token})`;
  return getComputedStyle(canvas).color;
}

function settings(canvas, { type = "line", labels, series, format = plain, x, whole, max, apart }) {
  const [text, grid] = ["muted", "line"].map((token) => colourOf(canvas, token));
  const numeric = typeof labels[0] === "number";
  const stacked = type === "bar" && !apart;
  const title = (words) => ({ display: Boolean(words), text: words, color: text });
  globalThis.Chart.defaults.font.family = getComputedStyle(canvas).fontFamily;
  const datasets = series.map(({ name, values, colour = "accent", dashed }) => ({
    label: name,
    data: values,
    borderColor: colourOf(canvas, colour),
    backgroundColor: colourOf(canvas, colour),
    borderWidth: type === "bar" ? 0 : 2,
    borderDash: dashed ? [5, 4] : [],
    pointRadius: labels.length > 45 || (dashed && labels.length > 1) ? 0 : 2.5,
    maxBarThickness: 40,
    spanGaps: true,
  }));
  const options = {
    animation: false,
    maintainAspectRatio: false,
    interaction: { mode: "index", intersect: false },
    plugins: {
      legend: {
        display: series.length > 1,
        align: "end",
        labels: { color: text, boxWidth: 10, boxHeight: 10 },
      },
      tooltip: {
        callbacks: {
          label: ({ dataset, parsed }) => `${dataset.label}: ${parsed.y === null ? "–" : format(parsed.y)}`,
        },
      },
    },
    scales: {
      x: {
        stacked,
        ...(numeric && { type: "linear", bounds: "data" }),
        title: title(x),
        grid: { display: false },
        border: { color: grid },
        ticks: {
          color: text,
          includeBounds: false,
          ...(whole ? { autoSkip: false } : { maxRotation: 0, autoSkipPadding: 14 }),
        },
      },
      y: {
        stacked,
        beginAtZero: true,
        max,
        grid: { color: grid },
        border: { display: false },
        ticks: { color: text, maxTicksLimit: 6, callback: format, ...(stacked && { precision: 0 }) },
      },
    },
  };
  return { type, data: { labels, datasets }, options };
}

function Drawing({ chart, title }) {
  const canvas = useRef();
  useEffect(() => {
    const drawn = new globalThis.Chart(canvas.current, settings(canvas.current, chart));
    return () => drawn.destroy();
  }, [JSON.stringify(chart), theme.value, isDark.value]);
  return html`<canvas ref=${canvas} role="img" aria-label="Chart: ${title}" />`;
}

function Figures({ chart: { labels, series, format = plain, x = "Day" } }) {
  const columns = [
    { title: x, cell: ({ place }) => labels[place].toLocaleString() },
    ...series.map(({ name, values }) => ({
      title: name,
      class: "number",
      cell: ({ place }) => (values[place] === null ? "–" : format(values[place])),
    })),
  ];
  return html`<${Table} columns=${columns} rows=${labels.map((_, place) => ({ place }))} rowKey="place" />`;
}

export function Panel({ title, about, actions, wide, children }) {
  return html`<section class="card panel" data-wide=${wide || null} aria-label=${title}>
    <header class="row">
      <div class="grow"><h2>${title}</h2>${about && html`<p class="muted">${about}</p>`}</div>
      ${actions}
    </header>
    ${children}
  </section>`;
}

/**
 * `chart` is { type, labels, series, format, x, max }, with `whole` to name every label on the axis.
 * A series is { name, values, colour, dashed }, and bars are stacked unless `apart`.
 */
export function ChartPanel({ chart, actions, children, ...panel }) {
  const [asTable, setAsTable] = useState(false);
  if (!chart.series.some(({ values, dashed }) => !dashed && values.some((value) => value !== null)))
    return html`<${Panel} ...${panel} about=${null}><p class="nothing muted">Nothing to show yet.</p><//>`;
  const toggle = html`<${Button} quiet aria-pressed=${asTable} onClick=${() => setAsTable(!asTable)}>Figures<//>`;
  return html`<${Panel} ...${panel} actions=${html`${actions}${toggle}`}>
    <div class="plot" data-table=${asTable || null} tabindex=${asTable ? 0 : null}>
      <${asTable ? Figures : Drawing} chart=${chart} title=${panel.title} />
    </div>
    ${children}
  <//>`;
}
