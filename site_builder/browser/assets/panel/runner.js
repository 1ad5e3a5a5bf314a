// Computes a panel's runs one after another in a Web Worker, which is made at the first run.
liveLab.panel.Runner = class {
  constructor(panel, changed) {
    Object.assign(this, { panel, changed, queue: [] }); // the first of the queue is running
    panel.part("stop").onclick = () => {
      this.stop();
      panel.part("news").textContent = "Stopped.";
    };
  }

  add(runs) {
    if (!runs.length) return;
    const resting = !this.queue.length;
    this.panel.part("problem").textContent = "";
    for (const run of new Set(runs)) this.queue.push(Object.assign(run, { state: "queued" }));
    if (resting) this.#next();
  }

  cancel(runs) {
    const cancelled = this.queue.filter((run) => runs.includes(run));
    const interrupted = cancelled.includes(this.queue[0]);
    cancelled.forEach((run) => (run.state = "idle"));
    this.queue = this.queue.filter((run) => !cancelled.includes(run));
    if (interrupted) {
      this.#endWorker();
      this.#next();
    }
  }

  stop() {
    this.cancel(this.queue);
    this.#endWorker();
  }

  // Running Python cannot be interrupted without headers that static hosts do not send.
  #endWorker() {
    if (this.worker) this.worker.onmessage = this.worker.onerror = null;
    this.worker?.terminate();
    this.worker = null;
  }

  #next() {
    const [run] = this.queue;
    const work = this.panel.part("work");
    clearInterval(this.clock);
    if (!run && work.contains(document.activeElement)) this.panel.part("run").focus({ preventScroll: true });
    work.hidden = !run;
    if (run) {
      run.state = "running";
      this.began = performance.now();
      this.clock = setInterval(() => this.#tick(), 100);
      this.#progress({ stage: this.worker ? "run" : "load" });
      this.#send(run);
    }
    this.changed();
  }

  #send(run) {
    if (location.protocol === "file:") return this.#broken("browsers allow it only on a served site, not from a file");
    const { bundle, runtime } = this.panel.data.live;
    try {
      this.worker ??= new Worker(liveLab.url("panel/worker.js"), { type: "module" });
    } catch (error) {
      return this.#broken(error.message);
    }
    this.worker.onerror = (event) => this.#broken(event.message ?? "its script is missing");
    this.worker.onmessage = ({ data }) => {
      if (data.broken) this.#broken(data.broken, data.loaded);
      else if (data.outcome) this.#finish(data.outcome, data.seconds);
      else this.#progress(data);
    };
    this.worker.postMessage({ texts: run.texts, bundle, runtime, assets: liveLab.url("") });
  }

  #finish(outcome, seconds) {
    const run = this.queue.shift();
    const name = this.panel.grid.describe(run);
    if (outcome.error) {
      run.state = "failed";
      this.panel.part("problem").textContent = `The run (${name}) failed. ${outcome.error}`;
    } else {
      Object.assign(run, { state: "computed", reading: outcome, took: `in ${seconds.toFixed(1)} s` });
      this.panel.part("news").textContent = `Computed ${run.took}: ${outcome.cells[0]} for ${name}.`;
    }
    this.#next();
  }

  #broken(cause, loaded) {
    this.stop();
    const what = loaded ? "Python stopped in the middle of the run" : "Python could not be loaded in this browser";
    this.panel.part("problem").textContent = `${what} (${cause}). The stored runs still work.`;
  }

  #progress({ stage, bytes, loop, done, total }) {
    const { panel } = this;
    const name = panel.grid.describe(this.queue[0]);
    const stages = { load: "Downloading Python", start: "Starting Python", run: `Running ${name}` };
    if (panel.part("stage").textContent !== stages[stage]) panel.part("stage").textContent = stages[stage];
    const passes = loop && `${loop}: ${done.toLocaleString("en")}${total ? ` of ${total.toLocaleString("en")}` : " passes"}`;
    this.detail = passes || (bytes && `${(bytes / 1e6).toFixed(1)} MB`);
    const bar = panel.querySelector("progress");
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
    this.#tick();
  }

  #tick() {
    const seconds = `${((performance.now() - this.began) / 1000).toFixed(1)} s`;
    const waiting = this.queue.length > 1 && `${this.queue.length - 1} more waiting`;
    this.panel.part("detail").textContent = [this.detail, seconds, waiting].filter(Boolean).join(" · ");
  }
};
