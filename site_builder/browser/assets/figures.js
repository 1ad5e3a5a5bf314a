// <live-figure>: drawn when it nears the screen, which one in a hidden tab or a closed fold does not.
(() => {
  const nearing = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) target.draw();
  }, { rootMargin: "200px" });

  customElements.define("live-figure", class extends HTMLElement {
    connectedCallback() {
      nearing.observe(this);
      this.parentElement.querySelector(".ll-show-data").onclick = ({ target: button }) => {
        const open = this.parentElement.classList.toggle("ll-open");
        button.setAttribute("aria-expanded", open);
        button.textContent = open ? "Hide data" : "Show data";
      };
    }

    disconnectedCallback() {
      nearing.unobserve(this);
    }

    async draw() {
      nearing.unobserve(this);
      const figure = this.parentElement;
      if (!this.firstElementChild) this.append(document.createElement("div"));
      try {
        await liveLab.draw(this.firstElementChild, JSON.parse(this.dataset.spec));
        figure.classList.add("ll-drawn");
      } catch (error) {
        figure.classList.add("ll-failed");
        console.error(error);
      }
    }
  });

  // Printing waits for no download, so this draws only where Plotly is loaded. Otherwise the tables print.
  addEventListener("beforeprint", () => {
    if (!window.Plotly) return;
    for (const figure of document.querySelectorAll(".ll-figure:not(.ll-drawn) > live-figure")) figure.draw();
  });
})();
