// Computes a panel's runs one after another in a Web Worker, which is made at the first run.
liveLab.panel.Runner = class {
  // The seconds without news after which a stage is given up. A run itself may take as long as it likes.
  static PATIENCE = { load: 30, start: 120 };

  constructor(panel, changed) {
    Object.assign(this, { panel, changed, queue: [] }); // the first of the queue is running
    panel.part("stop").onclick = () => {
      this.stop();
      panel.say("Stopped.");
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
    clearTimeout(this.deadline);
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
      Object.assign(run, { state: "computed", reading: outcome, seconds });
      this.panel.say(`Computed in ${this.panel.numbers.rough(seconds)} s: ${outcome.cells[0]} for ${name}.`);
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
    liveLab.panel.setText(panel.part("stage"), stages[stage]);
    this.detail = bytes ? `${panel.numbers.rough(bytes / 1e6)} MB` : loop && this.#passes(loop, done, total);
    const bar = panel.querySelector("progress");
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
    this.#setDeadline(stage);
    this.#tick();
  }

  #passes(loop, done, total) {
    const count = (number) => this.panel.numbers.exact(number, true);
    return total ? `${loop}: ${count(done)} of ${count(total)}` : `${loop}: ${count(done)} passes`;
  }

  #setDeadline(stage) {
    const seconds = this.constructor.PATIENCE[stage];
    const cause = stage === "load" ? `nothing arrived for ${seconds} seconds` : `it did not start in ${seconds} seconds`;
    clearTimeout(this.deadline);
    if (seconds) this.deadline = setTimeout(() => this.#broken(cause), 1000 * seconds);
  }

  #tick() {
    const seconds = `${this.panel.numbers.rough((performance.now() - this.began) / 1000)} s`;
    const waiting = this.queue.length > 1 && `${this.queue.length - 1} more waiting`;
    this.panel.part("detail").textContent = [this.detail, seconds, waiting].filter(Boolean).join(" · ");
  }
};
