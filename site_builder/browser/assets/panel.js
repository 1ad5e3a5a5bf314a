// <live-panel>: holds the reader's runs, and keeps the form, table, plot and address in step with them.
// A run is {texts, key, state, reading}; its state is stored, computed, idle, queued, running or failed.
// The parts are classic scripts, since modules do not load from file://.
(async () => {
  const parts = (liveLab.panel = {});
  const names = ["grid", "address", "form", "table", "plot", "runner"];
  await Promise.all(names.map((name) => liveLab.load(`panel/${name}.js`)));

  class LivePanel extends HTMLElement {
    connectedCallback() {
      if (!this.data) this.#start();
    }

    disconnectedCallback() {
      this.runner?.stop();
    }

    part(name) {
      return this.querySelector(`.ll-panel-${name}`);
    }

    #start() {
      const data = (this.data = JSON.parse(this.dataset.panel));
      const twins = [...document.querySelectorAll("live-panel")].filter((each) => each.dataset.name === data.name);
      const label = data.name + (twins.indexOf(this) > 0 ? `-${twins.indexOf(this) + 1}` : "");
      this.id = `try-${label}`;
      this.grid = new parts.Grid(data);
      this.address = new parts.Address(label, this.grid);
      this.form = new parts.Form(this.part("form"), this.grid, (texts, done) => this.#choose(texts, done));
      if (data.plot) this.plot = new parts.Plot(this.part("plot"), this.grid);
      if (data.live) this.runner = new parts.Runner(this, () => this.#show());
      this.runs = new Set();
      this.batch = []; // the runs of the last suggestion, which stand out from the rest
      this.#listen();

      const shared = this.address.read();
      this.current = this.grid.run(shared.settings);
      this.#add(shared.runs.map((texts) => this.grid.run(texts)));
      if (!this.runs.size && this.current.reading) this.#add([this.current]);
      this.part("fallback").remove();
      this.part("body").hidden = false;
      this.form.write(this.current.texts);
      this.#show();
      if (location.hash === `#${this.id}`) this.scrollIntoView();
    }

    #listen() {
      this.querySelectorAll(".ll-panel-suggestion").forEach((button, index) => {
        button.onclick = () => this.#suggest(this.data.suggestions[index].map((texts) => this.grid.run(texts)));
      });
      this.part("form").onsubmit = (event) => {
        event.preventDefault();
        if (this.form.isValid()) this.#compute([this.current]);
      };
      this.part("clear").onclick = () => this.#remove([...this.runs], "All runs removed.");
      this.part("share").onclick = async () => {
        const link = this.address.link(this.current, this.runs, this.id);
        history.replaceState(history.state, "", link);
        try {
          await navigator.clipboard.writeText(link);
          this.#say("Link copied.");
        } catch {
          this.#say("The link is in the address bar.");
        }
      };
    }

    // While a number is still being typed, the answer shows but no run is collected.
    #choose(texts, done) {
      this.current = this.grid.run(texts);
      if (!done) return this.form.answer(this.current);
      if (this.current.reading) {
        this.batch = [];
        this.#add([this.current]);
      }
      this.#changed();
    }

    #suggest(runs) {
      this.current = runs[0];
      this.form.write(this.current.texts);
      this.#compute(runs, runs);
      this.#say(`${runs.length} ${runs.length > 1 ? "runs" : "run"} added to the table.`);
    }

    #compute(runs, batch = []) {
      this.batch = batch;
      this.#add(runs);
      this.runner?.add(runs.filter((run) => run.state === "idle" || run.state === "failed"));
      this.#changed();
    }

    #add(runs) {
      for (const run of runs) {
        this.runs.delete(run);
        this.runs.add(run);
      }
      const oldest = [...this.runs].slice(0, -this.data.maxRuns);
      oldest.forEach((run) => this.runs.delete(run));
      this.runner?.cancel(oldest);
    }

    #remove(runs, news) {
      runs.forEach((run) => this.runs.delete(run));
      this.batch = this.batch.filter((run) => this.runs.has(run));
      this.runner?.cancel(runs);
      this.#changed();
      this.#say(news);
    }

    #changed() {
      this.#say("");
      this.#show();
      this.address.write(this.current, this.runs);
    }

    #show() {
      const scene = { runs: [...this.runs], current: this.current, batch: this.batch };
      this.form.answer(this.current);
      this.plot?.draw(scene);
      parts.drawTable(this, scene, {
        remove: (run) => this.#remove([run], "Run removed."),
        compute: (run) => this.#compute([run], this.batch),
      });
    }

    #say(news) {
      this.part("news").textContent = news;
    }
  }

  // Makes an element. Strings among the children become text, never markup.
  parts.make = (tag, attributes, ...children) => {
    const [prefix, name] = tag.includes(":") ? tag.split(":") : [null, tag];
    const element = prefix ? document.createElementNS("http://www.w3.org/2000/svg", name) : document.createElement(name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    element.append(...children.filter((child) => child || child === 0));
    return element;
  };

  if (!customElements.get("live-panel")) customElements.define("live-panel", LivePanel);
})();
