// Draws each <div class="chart"> from the JSON inside it. Plotly is fetched only when there is one.
const words = document.body.dataset;
const figures = new WeakMap();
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
  const axis = { automargin: true, gridcolor: "var(--line)", linecolor: "var(--line)", zeroline: false, title: { standoff: 10, font: { size: 12.5 } } };
  const layout = {
    font: { family: getComputedStyle(document.body).fontFamily, size: 12.5, color: "var(--text)" },
    paper_bgcolor: "var(--surface)",
    plot_bgcolor: "var(--surface)",
    margin: { l: 10, r: 16, t: 28, b: 10 },
    hovermode: "closest",
    separators: document.documentElement.lang === "en" ? ".," : ", ",
    legend: { orientation: "h", yref: "container", y: 0, yanchor: "bottom", x: 0 },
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
    responsive: true,
    displaylogo: false,
    showSendToCloud: false,
    showTips: false,
    modeBarButtons: [[reset, save("png", Plotly.Icons.camera), save("svg", Plotly.Icons.disk)]],
  };
}

async function draw(chart) {
  const Plotly = await loadPlotly();
  if (!chart.isConnected) return;
  const { title, data, layout, height } = themed(figures.get(chart));
  await Plotly.newPlot(chart, data, { template: template(), height, ...layout }, config(Plotly, title));
}

function drawNew() {
  for (const chart of document.querySelectorAll(".chart")) {
    if (figures.has(chart)) continue;
    figures.set(chart, chart.querySelector("script").textContent);
    draw(chart);
  }
}

document.addEventListener("regions:changed", drawNew);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => document.querySelectorAll(".chart").forEach(draw));
drawNew();
