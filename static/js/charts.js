// Draws each <div class="chart"> from the JSON inside it. Plotly is fetched only when there is one.
const words = document.body.dataset;
const figures = new WeakMap();
const CHARACTER_PX = 7;
const LINE_PX = 16.5;
const ROW_LABELS_SHARE = 0.45; // Of a chart's width, at most.
const ROOM_FOR_TWO_LABELS_PX = 600;
let plotly;

function loadPlotly() {
  return (plotly ??= new Promise((resolve) => {
    if (window.Plotly) return resolve(window.Plotly);
    const script = Object.assign(document.createElement("script"), { src: words.plotly });
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  }));
}

function themed(json) {
  const style = getComputedStyle(document.documentElement);
  return JSON.parse(json, (_, value) => {
    const token = typeof value === "string" && value.match(/^var\((--[\w-]+)\)$/);
    return (token && style.getPropertyValue(token[1]).trim()) || value;
  });
}

function template() {
  const axis = { automargin: true, gridcolor: "var(--line)", linecolor: "var(--line)", zeroline: false, ticks: "", ticklabelstandoff: 4, title: { standoff: 10, font: { size: 12.5 } } };
  const layout = {
    font: { family: getComputedStyle(document.body).fontFamily, size: 12.5, color: "var(--text)" },
    paper_bgcolor: "var(--surface)",
    plot_bgcolor: "var(--surface)",
    margin: { l: 10, r: 16, t: 28, b: 10 },
    hovermode: "closest",
    separators: [...(10000.5).toLocaleString(document.documentElement.lang).replace(/\d/g, "")].reverse().join(""),
    legend: { orientation: "h", yref: "container", y: 0, yanchor: "bottom", x: 0, xref: "container", maxheight: 1 },
    modebar: { bgcolor: "var(--surface)", color: "var(--edge)", activecolor: "var(--accent)" },
    xaxis: axis,
    yaxis: axis,
  };
  return themed(JSON.stringify({ layout }));
}

function config(Plotly, title) {
  const save = (format, icon) => ({
    name: format,
    title: words.saveAs.replace("{format}", format.toUpperCase()),
    icon,
    click: (chart) => Plotly.downloadImage(chart, { format, filename: title, scale: format === "png" ? 2 : 1 }),
  });
  const reset = {
    name: "reset",
    title: words.resetView,
    icon: Plotly.Icons.home,
    click: (chart) => draw(chart),
  };
  return {
    displaylogo: false,
    showSendToCloud: false,
    showTips: false,
    modeBarButtons: [[reset, save("png", Plotly.Icons.camera), save("svg", Plotly.Icons.disk)]],
  };
}

// Plotly wraps no text. A line ends at a space or a joint if it can, and never inside an entity.
function wrapped(text, width) {
  const line = `(?:&\\w+;|[^&]){1,${Math.max(Math.floor(width / CHARACTER_PX), 8)}}`;
  return text.split("<br>").flatMap((part) => part.match(new RegExp(`${line}(?:$|[ _/…-])|${line}`, "gu")) ?? [""]).join("<br>");
}

// Wraps what would crowd out the plot or be cut off, and makes the rows tall enough for their labels.
function fitted({ data, layout, height }, width) {
  const rows = layout.yaxis;
  if (rows?.ticktext?.length) {
    rows.ticktext = rows.ticktext.map((label) => wrapped(label, ROW_LABELS_SHARE * width));
    const lines = Math.max(...rows.ticktext.map((label) => label.split("<br>").length));
    if (lines > 1) height = Math.max(height, 90 + rows.ticktext.length * (lines + 0.5) * LINE_PX);
  }
  if (layout.yaxis2?.ticktext) layout.yaxis2.visible = width > ROOM_FOR_TWO_LABELS_PX;
  if (layout.xaxis?.title) layout.xaxis.title.text = wrapped(layout.xaxis.title.text, (rows?.ticktext ? 0.5 : 0.8) * width);
  if (rows?.title) rows.title.text = wrapped(rows.title.text, height - 70);
  for (const trace of data) trace.name &&= wrapped(trace.name, width - 70);
  return { ...layout, width, height };
}

async function draw(chart) {
  const Plotly = await loadPlotly();
  if (!chart.clientWidth) return;
  const figure = themed(figures.get(chart));
  const layout = fitted(figure, chart.clientWidth);
  const { height } = layout;
  await Plotly.newPlot(chart, figure.data, { template: template(), ...layout }, config(Plotly, figure.title));
  // A legend of several rows adds to the height instead of taking from the plot.
  const legend = chart.querySelector(".legend .bg")?.height.baseVal.value;
  if (legend > 2 * LINE_PX) await Plotly.relayout(chart, { height: height + legend - 2 * LINE_PX });
}

const widths = new ResizeObserver((entries) => {
  for (const { target: chart } of entries) {
    if (!chart.isConnected) widths.unobserve(chart);
    else if (chart.clientWidth !== chart.layout?.width) requestAnimationFrame(() => draw(chart));
  }
});

function drawNew() {
  for (const chart of document.querySelectorAll(".chart")) {
    if (figures.has(chart)) continue;
    figures.set(chart, chart.querySelector("script").textContent);
    widths.observe(chart);
  }
}

document.addEventListener("regions:changed", drawNew);
const redraw = () => document.querySelectorAll(".chart").forEach(draw);
for (const query of ["(prefers-color-scheme: dark)", "print"]) matchMedia(query).addEventListener("change", redraw);
// A chart holds its colours as values, so it must take the paper's before the page is laid out for printing.
for (const moment of ["beforeprint", "afterprint"]) {
  addEventListener(moment, () => {
    document.documentElement.classList.toggle("printing", moment === "beforeprint");
    redraw();
  });
}
drawNew();
