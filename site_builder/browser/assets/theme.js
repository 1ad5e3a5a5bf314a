// The site's look for Plotly. liveLab.themed(spec, element, width, height) gives the data and layout to draw.
(() => {
  const PALETTE = ["blue", "orange", "green", "red", "purple", "sky", "gold", "grey"].map((name) => `var(--ll-${name})`);
  const [INK, MUTED, RULE, GRID, PAPER] = ["ink", "muted", "rule", "grid", "paper"].map((name) => `var(--ll-${name})`);
  const CLEAR = "rgba(0,0,0,0)";
  const DASHES = ["6px,4px", "2px,3px", "9px,3px,2px,3px", "12px,5px"];
  const NARROW = 480;
  const LETTER = 7; // about the width of one, in pixels

  function template(fontFamily, narrow) {
    const lines = { gridcolor: GRID, linecolor: RULE, zerolinecolor: RULE };
    const axis = {
      ...lines,
      automargin: true,
      zeroline: false,
      separatethousands: true,
      minorloglabels: "complete",
      tickfont: { color: MUTED, size: 12 },
      title: { standoff: 10, font: { size: 13 } },
    };
    const wall = { ...lines, showbackground: false };
    return {
      layout: {
        font: { family: fontFamily, size: narrow ? 12 : 13, color: INK },
        colorway: PALETTE,
        colorscale: { sequential: "Viridis" },
        paper_bgcolor: CLEAR,
        plot_bgcolor: CLEAR,
        margin: { l: 8, r: 12, t: 12, b: 8 },
        title: { x: 0, xref: "paper", automargin: true, font: { size: 14 } },
        xaxis: { ...axis, showgrid: false, showline: true, ticks: "outside", ticklen: 4, tickcolor: RULE },
        yaxis: { ...axis, ticklabelstandoff: 6 },
        scene: { xaxis: wall, yaxis: wall, zaxis: wall },
        polar: { bgcolor: CLEAR, angularaxis: lines, radialaxis: lines },
        legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", traceorder: "normal", maxheight: 0.4 },
        hovermode: "closest",
        hoverlabel: { bgcolor: PAPER, bordercolor: RULE, font: { family: fontFamily, color: INK }, namelength: -1 },
        bargap: 0.3,
        bargroupgap: 0.06,
      },
      data: { heatmap: [{ colorscale: "Viridis" }], contour: [{ colorscale: "Viridis" }] },
    };
  }

  /** Breaks a label at spaces, since Plotly never wraps. One with markup is left as its author set it. */
  function wrapped(label, pixels) {
    if (typeof label !== "string" || label.includes("<")) return label;
    const letters = Math.max(8, Math.floor(pixels / LETTER));
    return label.length <= letters ? label : label.match(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S+`, "g"))?.join(" <br>");
  }

  /** Reference lines are named in the margin, clear of the data, or in the legend where there is no room. */
  function addLines(layout, lines, width, layer) {
    const longest = Math.max(...lines.map(({ name }) => String(name).length)) * LETTER;
    const inMargin = width >= NARROW && longest <= width / 4;
    lines.forEach(({ name, y }, n) => {
      const label = liveLab.text(name);
      const line = { color: MUTED, width: 1.2, dash: DASHES[n % DASHES.length] };
      const across = { xref: "paper", x0: 0, x1: 1, y0: y, y1: y };
      layout.shapes.push({ type: "line", layer, ...across, line, name: wrapped(label, width - 110), showlegend: !inMargin });
      if (!inMargin) return;
      const place = { xref: "paper", x: 1, xanchor: "left", xshift: 4, y: layout.yaxis?.type === "log" ? Math.log10(y) : y };
      layout.annotations.push({ ...place, name: "ll-line", text: label, showarrow: false, font: { color: MUTED, size: 12 } });
    });
    if (inMargin) layout.margin = { r: longest + 14, ...layout.margin };
    else layout.showlegend = true;
  }

  /** A copy in which var(--name) is the colour that it has now: Plotly knows no CSS variables. */
  function resolved(value, style, key = "") {
    if (typeof value === "string") {
      const variable = /color/.test(key) && value.match(/^var\((--[\w-]+)\)$/);
      return (variable && style.getPropertyValue(variable[1]).trim()) || value;
    }
    if (Array.isArray(value)) return value.map((item) => resolved(item, style, key));
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, resolved(item, style, name)]));
  }

  liveLab.themed = ({ data, layout: own = {}, lines = [], frames }, element, width, height) => {
    const style = getComputedStyle(element);
    const layout = { template: template(style.fontFamily, width < NARROW), ...own, width, height };
    layout.shapes = [...own.shapes ?? []];
    layout.annotations = [...own.annotations ?? []];
    if (lines.length) addLines(layout, lines, width, data.some(({ type }) => type === "bar") ? "above" : "between");
    if (own.annotations?.some(({ yref, y }) => yref === "paper" && y >= 1)) { // the titles of subplots
      layout.margin = { t: 32, ...layout.margin };
      layout.legend = { y: 1.12, ...layout.legend };
    }
    if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // a finger must scroll the page

    const figure = resolved({ data, layout, frames }, style);
    for (const trace of figure.data) if (trace.name) trace.name = wrapped(trace.name, width - 110);
    const { xaxis, yaxis } = figure.layout;
    if (xaxis?.title?.text) xaxis.title.text = wrapped(xaxis.title.text, width - 80);
    if (yaxis?.title?.text) yaxis.title.text = wrapped(yaxis.title.text, height - 110);
    return figure;
  };
})();
