// Keeps every drawn plot right as the page changes: its size, the palette, zooming, printing, navigation.
(() => {
  const CONFIG = { displayModeBar: false, showTips: false, typesetMath: false, doubleClick: false };
  const PRINT_WIDTH = 620; // as in figures.css; it fits A4 and Letter
  const MOVABLE = /^(\w+)\.(range|camera|center|zoom)\b/; // what a reader can change in a layout
  const plots = new Map(); // by <live-figure>
  let printing = false;
  let turn = Promise.resolve(); // plots are drawn one by one, so that none takes another's WebGL context

  class Plot {
    view = {}; // what the reader has moved, such as {xaxis: {range}}
    element = null; // Plotly's, which webgl.js may have swapped for a copy
    look = ""; // all that the last drawing depended on
    drawing = Promise.resolve();

    constructor(host) {
      this.host = host;
      this.spec = JSON.parse(host.dataset.spec);
      this.resetButton = host.parentElement.querySelector(".ll-reset");
      this.resetButton.onclick = () => this.#move({});
    }

    /** Draws, unless the plot is hidden or nothing that it depends on has changed. */
    refresh(isNeeded = false) {
      const style = getComputedStyle(this.host);
      const width = printing ? PRINT_WIDTH : this.host.clientWidth;
      if (!width || (printing && this.host.closest(".ll-has-picture"))) return this.drawing;
      const size = printing ? "wide" : style.getPropertyValue("--ll-size").trim();
      this.host.style.setProperty("--ll-scale", width / this.spec.sizes[size].layout.width);
      const look = JSON.stringify([size, style.getPropertyValue("--ll-ink"), this.view]);
      const isFrozen = this.element && !this.element.isConnected;
      if (look !== this.look || (isNeeded && isFrozen)) {
        if (isFrozen) this.element = null;
        this.look = look;
        this.drawing = turn.then(() => this.#draw(size));
        turn = this.drawing.catch(() => {});
      } else if (isNeeded && this.element) {
        liveLab.webgl.use(this.element);
      }
      return this.drawing;
    }

    async #draw(size) {
      if (!this.host.isConnected) return;
      const isNew = !this.element?.isConnected;
      if (isNew) {
        this.host.querySelector(".ll-canvas")?.remove();
        this.element = this.host.appendChild(Object.assign(document.createElement("div"), { className: "ll-canvas" }));
      }
      const { element } = this;
      const figure = liveLab.themed(this.spec, size, this.view, this.host);
      await Plotly.react(element, { ...figure, config: CONFIG });
      if (isNew) {
        element.on("plotly_relayout", (changes) => this.#follow(changes));
        element.on("plotly_doubleclick", () => setTimeout(() => this.#move({})));
      }
      liveLab.webgl.use(element);
    }

    /** Notes a zoom or a turn that Plotly has just made. */
    #follow(changes) {
      const view = structuredClone(this.view);
      for (const [, part, name] of Object.keys(changes).map((key) => key.match(MOVABLE)).filter(Boolean)) {
        const value = this.element.layout[part]?.[name] ?? changes[`${part}.${name}`];
        view[part] = { ...view[part], [name]: structuredClone(value), ...(name === "range" && { autorange: false }) };
      }
      this.#move(view);
    }

    #move(view) {
      this.view = view;
      this.resetButton.hidden = !Object.keys(view).length;
      this.refresh();
    }
  }

  function refreshAll() {
    for (const [host, plot] of plots) {
      if (host.isConnected) {
        plot.refresh();
      } else {
        plots.delete(host);
        resizing.unobserve(host);
        if (plot.element) liveLab.webgl.release(plot.element);
      }
    }
  }

  function setPrinting(now) {
    printing = now;
    document.documentElement.classList.toggle("ll-printing", now);
    refreshAll();
    if (now) for (const host of document.querySelectorAll(".ll-plot:not(.ll-has-picture) > live-figure")) host.draw();
  }

  const resizing = new ResizeObserver(refreshAll);
  const switching = new MutationObserver(refreshAll);
  for (const root of [document.documentElement, document.body]) switching.observe(root, { attributes: true });
  addEventListener("beforeprint", () => setPrinting(true));
  addEventListener("afterprint", () => setPrinting(false));

  /** Copies Plotly's styles out of the head, which Material's instant navigation clears at each link. */
  function keepStyles() {
    for (const style of document.querySelectorAll('style[id="plotly.js-style-global"]')) {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync([...style.sheet.cssRules].map((rule) => rule.cssText).join("\n"));
      document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
      style.remove();
    }
  }

  liveLab.plots = {
    show(host) {
      keepStyles();
      if (!plots.has(host)) {
        plots.set(host, new Plot(host));
        resizing.observe(host);
      }
      return plots.get(host).refresh(true);
    },
  };
})();
