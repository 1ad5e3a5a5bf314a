// Under `mkdocs serve` only: moves a page's progress bars, and reloads it when it has changed.
customElements.define("live-preview", class extends HTMLElement {
  connectedCallback() {
    this.look();
  }

  async look() {
    if (!this.isConnected) return;
    let pause = 100;
    try {
      if (!document.hidden) {
        const answer = await fetch(`${this.dataset.state}?page=${encodeURIComponent(this.dataset.page)}`);
        const { version, progress } = await answer.json();
        if (version && version !== this.dataset.version && this.isConnected) return location.reload();
        this.show(progress);
      }
    } catch {
      pause = 3000; // the server has stopped, and may come back
    }
    setTimeout(() => this.look(), pause);
  }

  show(progress) {
    for (const placeholder of document.querySelectorAll(".ll-pending")) {
      if (!Object.hasOwn(progress, placeholder.dataset.name)) continue;
      const [value, max] = progress[placeholder.dataset.name];
      for (const bar of placeholder.querySelectorAll("progress")) Object.assign(bar, { max, value });
      for (const count of placeholder.querySelectorAll(".ll-count")) count.textContent = `${value} of ${max}`;
    }
  }
});
