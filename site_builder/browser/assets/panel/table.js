// The runs and the reference lines in one ranked table, with a bar in each row.
(() => {
  const { html, betweenClicks } = liveLab.panel;
  const TAGS = { stored: "stored", computed: "computed here", queued: "waiting", running: "running" };
  const LONGEST_UNBROKEN = 14; // characters: a number or a duration stays on one line, and a sentence wraps

  liveLab.panel.Table = class {
    constructor(panel, actions) {
      Object.assign(this, { panel, actions, grid: panel.grid });
      this.body = panel.querySelector(".ll-panel-runs tbody");
      this.otherLabels = [...panel.querySelectorAll("thead .ll-panel-other")].map((head) => head.textContent);
    }

    draw(scene) {
      betweenClicks(this, () => this.#keepingFocus(() => this.#redraw(scene)));
    }

    rowsOf(runs) {
      return this.#runRows().filter((row) => runs.some((run) => run.key === row.dataset.key));
    }

    #runRows() {
      return [...this.body.querySelectorAll("[data-key]")];
    }

    /** The rows are made anew, so the keyboard's place is carried over: to the same run, or to its neighbour. */
    #keepingFocus(redraw) {
      const position = this.#runRows().findIndex((row) => row.contains(document.activeElement));
      const key = this.#runRows()[position]?.dataset.key;
      redraw();
      if (position < 0) return;
      const rows = this.#runRows();
      const row = rows.find((each) => each.dataset.key === key) ?? rows[position] ?? rows.at(-1);
      (row?.querySelector("button") ?? this.panel.part("clear")).focus({ preventScroll: true });
    }

    #redraw(scene) {
      const { lines, sign } = this.grid.data;
      const entries = [...lines, ...scene.runs.map((run) => ({ run, value: run.reading?.value ?? null }))];
      const score = ({ value }) => (value === null ? -Number.MAX_VALUE : sign * value);
      entries.sort((a, b) => score(b) - score(a));

      const values = entries.map(({ value }) => value ?? 0);
      this.range = { low: Math.min(0, ...values), high: Math.max(0, ...values) };
      const varying = this.grid.varying(scene.runs);
      const rows = entries.map((entry) => (entry.run ? this.#runRow(entry, varying, scene) : this.#lineRow(entry)));
      this.body.replaceChildren(...rows);

      const lengths = [...this.body.querySelectorAll(".ll-panel-value")].map((cell) => cell.textContent.length);
      this.body.style.setProperty("--ll-characters", Math.max(0, ...lengths));
      this.panel.part("common").textContent = this.#caption(scene.runs, varying);
    }

    #caption(runs, varying) {
      if (!runs.length) return "No runs yet. Choose settings above.";
      const common = this.grid.order().filter((index) => !varying.includes(index));
      return common.length ? `In all runs: ${this.grid.describe(runs[0], common)}` : "";
    }

    #runRow({ run, value }, varying, { current, batch }) {
      const row = html(
        "tr",
        { "data-key": run.key, "data-state": run.state, style: `--ll-series: ${this.grid.color(run.texts)}` },
        html("th", { scope: "row" }, this.grid.describe(run, varying)),
        this.#scoreCell(run.reading?.cells[0], value),
        ...this.#otherCells(run.reading?.cells.slice(1)),
        html("td", { class: "ll-panel-origin" }, this.#origin(run)),
        html("td", { class: "ll-panel-drop" }, this.#button("remove", run, "Remove", "×")),
      );
      if (run === current) row.setAttribute("aria-current", true);
      row.classList.toggle("ll-panel-earlier", batch.length > 0 && !batch.includes(run));
      return row;
    }

    #lineRow({ name, text, value }) {
      return html(
        "tr",
        { class: "ll-panel-reference" },
        html("th", { scope: "row" }, name),
        this.#scoreCell(text, value),
        ...this.#otherCells(),
        html("td", { class: "ll-panel-origin" }, "reference"),
        html("td", { class: "ll-panel-drop" }),
      );
    }

    /** How far along a row's track a value lies, in per cent. */
    #place(value) {
      const { low, high } = this.range;
      return (100 * (value - low)) / (high - low || 1);
    }

    #scoreCell(text, value) {
      const mark = (line) => html("span", { class: "ll-panel-mark", style: `left: ${this.#place(line.value)}%` });
      const left = this.#place(Math.min(0, value));
      const width = Math.abs(this.#place(value) - this.#place(0));
      const bar = value !== null && html("span", { class: "ll-panel-bar", style: `left: ${left}%; width: ${width}%` });
      const track = html("span", { class: "ll-panel-track", "aria-hidden": true }, bar, ...this.grid.data.lines.map(mark));
      return html("td", { class: "ll-panel-score" }, html("div", {}, html("span", { class: "ll-panel-value" }, text), track));
    }

    #otherCells(texts = []) {
      return this.otherLabels.map((label, at) => {
        const isShort = texts[at]?.length <= LONGEST_UNBROKEN;
        return html("td", { class: `ll-panel-other${isShort ? " ll-panel-short" : ""}`, "data-label": label }, texts[at]);
      });
    }

    #origin(run) {
      if (run.state === "idle") return this.#button("compute", run, "Run here");
      if (run.state === "failed") return this.#button("compute", run, "Failed, try again");
      const title = run.state === "computed" ? `in ${this.grid.numbers.rough(run.seconds)} s` : "";
      return html("span", { class: `ll-panel-tag ll-panel-${run.state}`, title }, TAGS[run.state]);
    }

    #button(action, run, label, text = label) {
      const name = `${label}: ${this.grid.describe(run)}`;
      const button = html("button", { type: "button", class: `ll-panel-${action}`, "aria-label": name }, text);
      button.onclick = () => this.actions[action](run);
      return button;
    }
  };
})();
