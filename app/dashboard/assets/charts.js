// Draws the figures that the server made, in the style sheet's colours.
(() => {
  const axis = {
    automargin: true,
    fixedrange: true,
    gridcolor: "var(--grid)",
    zeroline: false,
    zerolinecolor: "var(--faint)",
    minorloglabels: "complete",
    ticklabelstandoff: 6,
    title: { standoff: 10, font: { size: 12 } },
  };
  const template = {
    data: { bar: [{ hoverinfo: "text", marker: { opacity: 0.7 } }], scatter: [{ hoverinfo: "text" }] },
    layout: {
      font: { family: "var(--font)", size: 12, color: "var(--quiet)" },
      paper_bgcolor: "var(--card)",
      plot_bgcolor: "var(--card)",
      margin: { t: 8, r: 12, b: 8, l: 8 },
      showlegend: false,
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", itemclick: false, itemdoubleclick: false },
      hoverlabel: { bgcolor: "var(--ink)", bordercolor: "var(--ink)", font: { color: "var(--card)" } },
      xaxis: axis,
      yaxis: axis,
    },
  };

  function draw(chart) {
    const style = getComputedStyle(chart);
    const filled = (_, value) => style.getPropertyValue(/^var\((--[\w-]+)\)$/.exec(value)?.[1]) || value;
    const { data, layout } = JSON.parse(chart.dataset.figure, filled);
    layout.template = JSON.parse(JSON.stringify(template), filled);
    Plotly.react(chart, data, layout, { displayModeBar: false, responsive: true });
  }

  const drawAll = (selector) => document.querySelectorAll(selector).forEach(draw);
  drawAll(".chart");
  document.addEventListener("refreshed", () => drawAll(".chart:empty"));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll(".chart"));
})();
