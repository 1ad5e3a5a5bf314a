// <live-figure>: Plotly draws it when it nears the screen, which one in a hidden tab or a closed fold does not.
(() => {
  const nearing = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) target.draw();
  }, { rootMargin: "200px" });

  // Plotly is large, so it waits for the rest of the page.
  const pageLoaded = new Promise((resolve) => {
    if (document.readyState === "complete") resolve();
    else addEventListener("load", resolve);
  });

  const SCRIPTS = ["plotly.min.js", "figure/theme.js", "figure/webgl.js", "figure/plots.js"];
  const loadScripts = () => pageLoaded.then(() => Promise.all(SCRIPTS.map(liveLab.load)));
  const canDraw = () => window.Plotly && liveLab.themed && liveLab.webgl && liveLab.plots;

  customElements.define("live-figure", class extends HTMLElement {
    connectedCallback() {
      this.figure = this.closest(".ll-figure");
      nearing.observe(this);
      this.addEventListener("pointerenter", this.draw);
      this.figure.querySelector(".ll-show-data")?.addEventListener("click", this.#toggleData);
      // Printing waits for no download, and without a picture it needs Plotly. A failure shows in draw().
      if (!this.closest(".ll-has-picture")) loadScripts().catch(() => {});
    }

    disconnectedCallback() {
      nearing.unobserve(this);
    }

    async draw() {
      try {
        if (!canDraw()) await loadScripts();
        if (!this.isConnected) return;
        await liveLab.plots.show(this);
        this.figure.classList.add("ll-drawn");
        this.figure.classList.remove("ll-undrawable");
      } catch (error) {
        this.figure.classList.add("ll-undrawable");
        console.error(error);
      }
    }

    #toggleData = ({ target: button }) => {
      const isOpen = this.figure.classList.toggle("ll-open");
      button.setAttribute("aria-expanded", isOpen);
      button.textContent = isOpen ? "Hide data" : "Show data";
    };
  });
})();
