// The runs and the reference lines in one ranked table, with a bar in each row.
liveLab.panel.drawTable = (panel, { runs, current, batch }, actions) => {
  const { make } = liveLab.panel;
  const { grid, data } = panel;
  const body = panel.querySelector(".ll-panel-runs tbody");
  const others = [...panel.querySelectorAll("thead .ll-panel-other")].map((head) => head.textContent);
  const varying = grid.varying(runs);
  const entries = [...data.lines, ...runs.map((run) => ({ run, value: run.reading?.value ?? null }))];
  const values = entries.map((entry) => entry.value ?? 0);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const place = (value) => (100 * (value - low)) / (high - low || 1);
  const score = (entry) => (entry.value === null ? -Number.MAX_VALUE : data.sign * entry.value);

  function scoreCell(text, value) {
    const marks = data.lines.map((line) => make("span", { class: "ll-panel-mark", style: `left: ${place(line.value)}%` }));
    const span = `left: ${place(Math.min(0, value))}%; width: ${Math.abs(place(value) - place(0))}%`;
    const bar = value !== null && make("span", { class: "ll-panel-bar", style: span });
    const track = make("span", { class: "ll-panel-track", "aria-hidden": true }, bar, ...marks);
    return make("td", { class: "ll-panel-score" }, make("div", {}, make("span", { class: "ll-panel-value" }, text), track));
  }

  function otherCells(cells = []) {
    return others.map((label, at) => make("td", { class: "ll-panel-other", "data-label": label }, cells[at + 1]));
  }

  function button(action, run, label, text) {
    const name = `${label}: ${grid.describe(run)}`;
    const element = make("button", { type: "button", class: `ll-panel-${action}`, "aria-label": name }, text);
    element.onclick = () => actions[action](run);
    return element;
  }

  function origin(run) {
    if (run.state === "idle") return button("compute", run, "Run here", "Run here");
    if (run.state === "failed") return button("compute", run, "Failed, try again", "Failed, try again");
    const words = { stored: "stored", computed: "computed here", queued: "waiting", running: "running" };
    return make("span", { class: `ll-panel-tag ll-panel-${run.state}`, title: run.took ?? "" }, words[run.state]);
  }

  function runRow({ run, value }) {
    const row = make(
      "tr",
      { "data-key": run.key, "data-state": run.state, style: `--ll-series: ${grid.color(run.texts)}` },
      make("th", { scope: "row" }, grid.describe(run, varying)),
      scoreCell(run.reading?.cells[0], value),
      ...otherCells(run.reading?.cells),
      make("td", { class: "ll-panel-origin" }, origin(run)),
      make("td", { class: "ll-panel-drop" }, button("remove", run, "Remove", "×")),
    );
    if (run === current) row.setAttribute("aria-current", true);
    row.classList.toggle("ll-panel-earlier", batch.length > 0 && !batch.includes(run));
    return row;
  }

  function lineRow({ name, text, value }) {
    return make(
      "tr",
      { class: "ll-panel-reference" },
      make("th", { scope: "row" }, name),
      scoreCell(text, value),
      ...otherCells(),
      make("td", { class: "ll-panel-origin" }, "reference"),
      make("td", { class: "ll-panel-drop" }),
    );
  }

  // The rows are made anew, so the keyboard's place is carried over: to the same run, or to its neighbour.
  const runRows = () => [...body.querySelectorAll("[data-key]")];
  const focused = runRows().find((row) => row.contains(document.activeElement));
  const position = runRows().indexOf(focused);
  entries.sort((a, b) => score(b) - score(a));
  body.replaceChildren(...entries.map((entry) => (entry.run ? runRow(entry) : lineRow(entry))));
  if (focused) {
    const rows = runRows();
    const row = rows.find((each) => each.dataset.key === focused.dataset.key) ?? rows[position] ?? rows.at(-1);
    (row?.querySelector("button") ?? panel.part("clear")).focus({ preventScroll: true });
  }

  const widest = Math.max(0, ...[...body.querySelectorAll(".ll-panel-value")].map((each) => each.textContent.length));
  body.style.setProperty("--ll-characters", widest);
  const common = grid.varying([]).filter((index) => !varying.includes(index));
  const shared = common.length ? `In all runs: ${grid.describe(runs[0], common)}` : "";
  panel.part("common").textContent = runs.length ? shared : "No runs yet. Choose settings above.";
};
