// A browser keeps about 16 WebGL contexts and blanks the oldest after that, and a plot may take three.
// So only a few such plots are live. The others are replaced by copies of their pixels until they are needed.
(() => {
  const MOST_LIVE = 4;
  let live = []; // the plots that hold contexts, the most recently used last

  function copyOf(canvas) {
    const copy = canvas.cloneNode();
    if (canvas.width && canvas.height) copy.getContext("2d").drawImage(canvas, 0, 0);
    return copy;
  }

  /** Purges a plot, and gives back its contexts at once, which Plotly would leave to the garbage collector. */
  function release(element) {
    const canvases = [...element.querySelectorAll("canvas")];
    const isLive = live.includes(element);
    live = live.filter((other) => other !== element);
    Plotly.purge(element);
    for (const canvas of isLive ? canvases : []) {
      const context = canvas.getContext("webgl") ?? canvas.getContext("webgl2");
      if (context && !context.isContextLost()) context.getExtension("WEBGL_lose_context")?.loseContext();
    }
  }

  /** Swaps a plot for a lifeless copy. */
  function freeze(element) {
    // A 3D scene forgets its pixels once they are on screen.
    for (const part of Object.values(element._fullLayout ?? {})) part?._scene?.glplot?.redraw();
    const copy = element.cloneNode(true);
    const originals = element.querySelectorAll("canvas");
    copy.querySelectorAll("canvas").forEach((canvas, n) => canvas.replaceWith(copyOf(originals[n])));
    release(element);
    element.replaceWith(copy);
  }

  /** Notes that a plot is in use, and freezes those that have gone unused for longest. */
  function use(element) {
    if (!element.querySelector("canvas")) return;
    live = [...live.filter((other) => other !== element), element];
    while (live.length > MOST_LIVE) freeze(live[0]);
  }

  liveLab.webgl = { use, release };
})();
