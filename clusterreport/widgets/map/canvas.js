// Draws the kernel's scene with Plotly, and tells the kernel what is pointed at, clicked and lassoed.
// Users' text goes into the page through textContent alone.

const library = (globalThis[Symbol.for("clusterreport.plotly")] ??= Promise.withResolvers()); // see library.js
const MOST_SVG_POINTS = 2000; // more are drawn with WebGL
const MOST_WITHOUT_WEBGL = 10000; // beyond this the picture stays
const NO_VALUE_COLOUR = "#969696";
const SHADES = ["#3b2f8f", "#2c7fb8", "#2fb47c", "#c2c923", "#f5a300"];
const SYMBOLS = {
  "●": "circle", "■": "square", "▲": "triangle-up", "◆": "diamond",
  "▼": "triangle-down", "✚": "cross", "★": "star", "◀": "triangle-left", "×": "x",
};
const CONFIG = {
  displaylogo: false,
  displayModeBar: true,
  modeBarButtons: [["lasso2d", "zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "autoScale2d"]],
  showTips: false,
  typesetMath: false,
};

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/** A function that sends a request and resolves to the kernel's answer, with its `buffers`. */
function asker(model) {
  const waiting = new Map();
  model.on("msg:custom", (answer, buffers) => {
    waiting.get(answer.id)?.({ ...answer, buffers });
    waiting.delete(answer.id);
  });
  return (kind, facts = {}) =>
    new Promise((resolve) => {
      const id = Math.random().toString(36);
      waiting.set(id, resolve);
      model.send({ kind, id, ...facts });
    });
}

function hasWebGL() {
  const context = document.createElement("canvas").getContext("webgl");
  context?.getExtension("WEBGL_lose_context")?.loseContext(); // a page may have only a few
  return Boolean(context);
}

/** A trace per group, or one for the scale and one for rows with no value. Small groups lie on top. */
function traces(scene, { rows, xs, ys, shades, lassoed }, type) {
  const members = new Map();
  shades.forEach((shade, point) => {
    const code = scene.groups ? shade : Number.isNaN(shade) ? -1 : 0;
    if (!members.has(code)) members.set(code, []);
    members.get(code).push(point);
  });
  const size = rows.length > 20000 ? 3 : rows.length > MOST_SVG_POINTS ? 4 : 7;
  const order = ([a, these], [b, those]) => (a >= 0) - (b >= 0) || those.length - these.length;
  return [...members].sort(order).map(([code, points]) => {
    const of = (values) => Float64Array.from(points, (point) => values[point]);
    const group = scene.groups?.find((one) => one.code === code);
    const colorscale = SHADES.map((shade, step) => [step / (SHADES.length - 1), shade]);
    const onScale = () => (code < 0 ? { color: NO_VALUE_COLOUR } : { color: of(shades), colorscale });
    const look = group ? { color: group.colour, symbol: SYMBOLS[group.symbol] } : onScale();
    return {
      type, mode: "markers", hoverinfo: "none", x: of(xs), y: of(ys), customdata: [...of(rows)],
      marker: { size, opacity: 0.8, ...look },
      selectedpoints: scene.hasLasso ? points.flatMap((point, place) => (lassoed[point] ? [place] : [])) : null,
    };
  });
}

function layout(scene, plot) {
  const { color, fontFamily } = getComputedStyle(plot);
  const axis = {
    type: "linear", automargin: true, zeroline: false, showline: true, linecolor: "#8886", gridcolor: "#8882",
  };
  // Between two directions, distances are true only if both have one scale.
  const toScale = scene.axes.every(Number.isInteger) ? { scaleanchor: "x" } : {};
  return {
    xaxis: { ...axis, ...scene.xaxis },
    yaxis: { ...axis, ...scene.yaxis, ...toScale },
    uirevision: JSON.stringify(scene.axes), // the zoom outlasts other changes
    selectionrevision: Math.random(), // the kernel's selection replaces the browser's
    selections: [],
    dragmode: plot.layout?.dragmode ?? "lasso",
    hovermode: "closest",
    showlegend: false,
    margin: { l: 30, r: 8, t: 28, b: 30 },
    font: { color, family: fontFamily, size: 12 },
    modebar: { bgcolor: "#0000", color: "#888", activecolor: "#4b7fd6" },
    paper_bgcolor: "#0000",
    plot_bgcolor: "#0000",
  };
}

function keyEntries(scene, ask) {
  if (!scene.groups) {
    const bar = element("span", "crw-scale");
    bar.style.background = `linear-gradient(to right, ${SHADES})`;
    return [element("span", "", scene.ends[0]), bar, element("span", "", scene.ends[1])];
  }
  return scene.groups.map(({ code, label, colour, symbol }) => {
    const hasCard = scene.areClusters && code >= 0;
    const entry = element(hasCard ? "button" : "span", "", label);
    const swatch = element("span", "cr-swatch", symbol);
    swatch.style.color = colour;
    entry.prepend(swatch);
    if (hasCard) entry.onclick = () => ask("click", { code });
    return entry;
  });
}

/** Shows the row under the pointer. Only one request is under way at a time, however fast that moves. */
function followPointer(plot, tip, ask) {
  let wanted = null;
  let isAsking = false;
  async function show() {
    if (isAsking || !wanted) return;
    const asked = wanted;
    isAsking = true;
    const { lines = [] } = await ask("row", { row: asked.row });
    isAsking = false;
    if (asked !== wanted) return show();
    tip.replaceChildren(...lines.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]));
    tip.hidden = false;
    const left = asked.x > plot.clientWidth / 2 ? asked.x - tip.offsetWidth - 12 : asked.x + 12;
    tip.style.left = `${Math.max(0, left)}px`;
    tip.style.top = `${Math.max(0, Math.min(asked.y, plot.clientHeight - tip.offsetHeight))}px`;
  }
  plot.on("plotly_hover", ({ points, event }) => {
    const { left, top } = plot.getBoundingClientRect();
    wanted = { row: points[0].customdata, x: event.clientX - left, y: event.clientY - top };
    show();
  });
  plot.on("plotly_unhover", () => {
    wanted = null;
    tip.hidden = true;
  });
}

function followLasso(plot, axes, ask) {
  plot.on("plotly_selected", (selection) => {
    const { x, y } = selection?.lassoPoints ?? {};
    if (x) ask("lasso", { axes: axes(), outline: x.map((across, at) => [across, y[at]]) });
  });
  for (const event of ["plotly_deselect", "plotly_doubleclick"]) {
    plot.on(event, () => plot.layout.dragmode === "lasso" && ask("lasso", { outline: [] }));
  }
}

function render({ model, el }) {
  const ask = asker(model);
  const [plot, key, tip] = [element("div", "crw-plot"), element("div", "crw-key"), element("dl", "crw-tip")];
  const resizing = new ResizeObserver(() => plot.clientWidth && Plotly.Plots.resize(plot));
  let Plotly, shown, canUseWebGL;
  let latest = 0;
  tip.hidden = true;
  el.classList.add("cr", "tex2jax_ignore", "mathjax_ignore");
  el.append(plot, key, tip);

  async function draw() {
    const turn = ++latest;
    const scene = await ask("scene");
    Plotly = await library.promise;
    if (turn !== latest) return;
    if (scene.failed) return el.classList.remove("crw-live");
    const [rows, xs, ys, shades, lassoed] = scene.buffers.map(
      (view) => new Float64Array(view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength)),
    );
    const type = rows.length > MOST_SVG_POINTS && (canUseWebGL ??= hasWebGL()) ? "scattergl" : "scatter";
    if (type === "scatter" && rows.length > MOST_WITHOUT_WEBGL) return el.classList.remove("crw-live");
    const isFirst = !shown;
    shown = scene;
    await Plotly.react(plot, traces(scene, { rows, xs, ys, shades, lassoed }, type), layout(scene, plot), CONFIG);
    key.replaceChildren(...keyEntries(scene, ask), element("span", "cr-soft crw-count", scene.note));
    el.classList.add("crw-live");
    if (isFirst) {
      followPointer(plot, tip, ask);
      followLasso(plot, () => shown.axes, ask);
      plot.on("plotly_click", ({ points }) => ask("click", { row: points[0].customdata }));
      resizing.observe(plot);
    }
  }

  model.on("change:revision", draw);
  draw(); // not awaited: with no kernel there is no answer, and the picture stays
  return () => {
    latest++;
    resizing.disconnect();
    Plotly?.purge(plot);
  };
}

export default { render };
