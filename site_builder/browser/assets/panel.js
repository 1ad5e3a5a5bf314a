// <live-panel>: holds the reader's runs, and keeps the form, table, plot and address in step with them.
// A run is {texts, key, state, reading}; its state is stored, computed, idle, queued, running or failed.
// The parts are classic scripts, since modules do not load from file://.
(async () => {
  const parts = (liveLab.panel = {});
  await liveLab.load("panel/elements.js"); // the others take its functions as they load, in any order
  const names = ["numbers", "grid", "address", "memory", "form", "table", "plot", "runner"];
  await Promise.all(names.map((name) => liveLab.load(`panel/${name}.js`)));

  const started = new Set(); // the panels of this page, and for a moment those that have just left it

  class LivePanel extends HTMLElement {
    connectedCallback() {
      parts.noteQuery();
      if (this.data) return;
      this.dataset.label = this.#label();
      this.source = `${location.pathname} ${this.outerHTML}`;
      // Instant navigation can render the same page again. The panel at work then takes its copy's place.
      const original = [...started].find((panel) => !panel.isConnected && panel.source === this.source);
      if (original) this.replaceWith(original);
      else this.#start();
    }

    disconnectedCallback() {
      setTimeout(() => {
        if (this.isConnected || !started.delete(this)) return;
        this.runner?.stop();
      });
    }

    part(name) {
      return this.querySelector(`.ll-panel-${name}`);
    }

    say(news) {
      this.part("news").textContent = news;
    }

    writeAddress() {
      this.address.write(this.current, this.runs);
    }

    /** The experiment's name, with a number from its second panel on a page. */
    #label() {
      const { name } = this.dataset;
      const twins = [...document.querySelectorAll("live-panel")].filter((panel) => panel.dataset.name === name);
      const position = twins.indexOf(this) + 1;
      return position > 1 ? `${name}-${position}` : name;
    }

    #start() {
      const data = (this.data = JSON.parse(this.dataset.panel));
      started.add(this);
      this.id = `try-${this.dataset.label}`;
      this.numbers = new parts.Numbers(data.notation);
      this.grid = new parts.Grid(data, this.numbers);
      this.address = new parts.Address(this.dataset.label, this.grid);
      this.memory = new parts.Memory(this.id, this.grid);
      this.form = new parts.Form(this.part("form"), this.grid, {
        choose: (texts) => this.#choose(texts),
        submit: () => this.#compute([this.current]),
      });
      this.table = new parts.Table(this, {
        remove: (run) => this.#remove([run], "Run removed."),
        compute: (run) => this.#compute([run], this.batch),
      });
      if (data.axes) this.plot = new parts.Plot(this.part("plot"), this.grid);
      if (data.live) this.runner = new parts.Runner(this, () => this.#showAndKeep());
      this.runs = new Set();
      this.batch = []; // the runs of the last suggestion, which stand out from the rest
      this.#listen();
      this.#restore();
      this.part("fallback").remove();
      this.part("body").hidden = false;
      this.form.write(this.current.texts);
      this.#show();
      if (location.hash === `#${this.id}`) this.scrollIntoView();
    }

    /** Starts from the address, or else from where this tab left the panel. Computed runs always return. */
    #restore() {
      const remembered = this.address.isNamedIn(location.search) ? null : this.memory.query();
      const { settings, runs } = this.address.read(remembered ?? location.search);
      this.current = this.grid.run(settings);
      this.#add(this.memory.computedRuns());
      this.#add(runs.map((texts) => this.grid.run(texts)));
      if (!runs.length && this.current.reading) this.#add([this.current]);
      if (remembered) this.writeAddress();
      else if (runs.length) this.memory.keepQuery(this.address.query(this.current, this.runs));
    }

    #listen() {
      this.querySelectorAll(".ll-panel-suggestion").forEach((button, index) => {
        button.onclick = () => this.#suggest(this.data.suggestions[index].map((texts) => this.grid.run(texts)));
      });
      this.part("clear").onclick = () => this.#remove([...this.runs], "All runs removed.");
      this.part("share").onclick = () => this.#share();
    }

    async #share() {
      const link = this.address.link(this.current, this.runs, this.id);
      history.replaceState(history.state, "", link);
      try {
        await navigator.clipboard.writeText(link);
        this.say("Link copied.");
      } catch {
        this.say("The link is in the address bar.");
      }
    }

    #choose(texts) {
      this.current = this.grid.run(texts);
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
      this.say(`${runs.length} ${runs.length > 1 ? "runs" : "run"} added to the table.`);
      const notices = [this.part("work"), this.part("problem")].filter((notice) => notice?.offsetHeight);
      parts.reveal([...notices, ...this.table.rowsOf(runs)]);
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
      this.say(news);
    }

    #changed() {
      this.say("");
      this.#showAndKeep();
      this.memory.keepQuery(this.address.query(this.current, this.runs));
      this.writeAddress();
    }

    #showAndKeep() {
      this.#show();
      this.memory.keepComputedRuns(this.runs);
    }

    #show() {
      const scene = { runs: [...this.runs], current: this.current, batch: this.batch };
      this.form.answer();
      this.plot?.draw(scene);
      this.table.draw(scene);
    }
  }

  if (customElements.get("live-panel")) return;
  parts.guardAddress(() => [...started].filter((panel) => panel.isConnected));
  customElements.define("live-panel", LivePanel);
})();
