// Gets Plotly from the kernel and starts it. One copy serves every map on the page.

const library = (globalThis[Symbol.for("clusterreport.plotly")] ??= Promise.withResolvers());

/** As a module that leaves alone the page's own Plotly and its module loader. */
async function start(source) {
  const before = "const module = { exports: {} }, define = undefined, theirs = window.Plotly;\n";
  const after = "\nwindow.Plotly = theirs; export default module.exports;";
  const address = URL.createObjectURL(new Blob([before, source, after], { type: "text/javascript" }));
  const { default: Plotly } = await import(address);
  URL.revokeObjectURL(address);
  return Plotly;
}

export default {
  initialize({ model }) {
    model.on("msg:custom", (_, [source]) => {
      if (library.hasArrived) return;
      library.hasArrived = true;
      library.resolve(start(source));
    });
  },
  render({ model }) {
    if (!library.hasArrived) model.send({}); // the page was reloaded, or was not listening yet
  },
};
