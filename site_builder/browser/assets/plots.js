// Keeps every drawn plot right as the page changes: its size, the palette, printing, navigation.
(() => {
  const CONFIG = { displayModeBar: false, showTips: false, typesetMath: false };
  const PRINT_WIDTH = 620; // fits A4 and Letter
  const shown = new Map(); // element -> {spec, look}
  let printing = false;

  /** Draws, unless the plot is hidden or nothing that it depends on has changed. */
  async function refresh(element) {
    const plot = shown.get(element);
    const width = printing ? PRINT_WIDTH : element.clientWidth;
    const height = element.clientHeight || parseFloat(element.parentElement?.style.height) || 380;
    const look = [width, height, getComputedStyle(element).getPropertyValue("--ll-ink")].join();
    if (!plot || !width || look === plot.look) return;
    const first = !element.on;
    plot.look = look;
    await Plotly.react(element, { ...liveLab.themed(plot.spec, element, width, height), config: CONFIG });
    if (first) element.on("plotly_afterplot", () => separateLabels(element));
    separateLabels(element);
  }

  /** Moves the labels of close reference lines apart, each crowd centred on its lines. */
  function separateLabels(element) {
    const labels = [...element.querySelectorAll(".annotation")]
      .filter((label) => element.layout.annotations[label.dataset.index]?.name === "ll-line");
    for (const label of labels) label.removeAttribute("transform");
    const crowds = [];
    const boxes = labels.map((label) => ({ label, y: label.getBoundingClientRect().top })).sort((a, b) => a.y - b.y);
    const STEP = 15;
    const ceiling = element.getBoundingClientRect().top;
    const top = (crowd) => Math.max(ceiling, crowd.reduce((sum, { y }, n) => sum + y - n * STEP, 0) / crowd.length);
    for (const box of boxes) {
      let crowd = [box];
      while (crowds.length && top(crowds.at(-1)) + crowds.at(-1).length * STEP > top(crowd)) {
        crowd = [...crowds.pop(), ...crowd];
      }
      crowds.push(crowd);
    }
    for (const crowd of crowds) {
      crowd.forEach(({ label, y }, n) => label.setAttribute("transform", `translate(0,${top(crowd) + n * STEP - y})`));
    }
  }

  function refreshAll() {
    for (const element of shown.keys()) {
      if (element.isConnected) {
        refresh(element);
      } else {
        shown.delete(element);
        resizing.unobserve(element);
        Plotly.purge(element);
      }
    }
  }

  function setPrinting(now) {
    printing = now;
    document.documentElement.classList.toggle("ll-printing", now);
    refreshAll();
  }

  const resizing = new ResizeObserver(() => requestAnimationFrame(refreshAll));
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
    show(element, spec) {
      keepStyles();
      shown.set(element, { spec });
      resizing.observe(element);
      return refresh(element);
    },
  };
})();
