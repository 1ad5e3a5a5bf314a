// The controls, and the answer for their settings.
// A typed number counts only once it is complete, so that no first part of a refused one is ever taken.
(() => {
  const { setText } = liveLab.panel;
  const NOTES = {
    stored: "stored",
    computed: "computed here",
    idle: "not stored",
    queued: "waiting to run",
    running: "running",
    failed: "the run failed",
  };

  liveLab.panel.Form = class {
    constructor(form, grid, actions) {
      Object.assign(this, { form, grid, actions });
      this.groups = [...form.querySelectorAll(".ll-panel-control")].map((group, index) => this.#listen(group, index));
      form.onsubmit = (event) => {
        event.preventDefault();
        this.#submit();
      };
      const { series, start } = grid.data;
      this.groups[series?.control]?.radios.forEach((radio) => {
        radio.parentElement.classList.add("ll-panel-series");
        radio.parentElement.style.setProperty("--ll-series", grid.color(start.with(series.control, radio.value)));
      });
    }

    /** Sets all the controls, and discards whatever was typed. */
    write(texts) {
      this.texts = texts;
      this.listed = texts.map((text, index) => (this.grid.choice(index, text) ? text : this.#firstListed(index)));
      this.groups.forEach((_, index) => this.#writeField(index));
      this.answer();
    }

    /** Shows the run that the controls stand for now, or why they stand for none. */
    answer() {
      const texts = this.#settings();
      const refused = texts.indexOf(null);
      const run = refused < 0 ? this.grid.run(texts) : null;
      this.groups.forEach((_, index) => this.#mark(index, texts));
      setText(this.form.querySelector(".ll-panel-readout strong"), run?.reading?.cells[0] ?? "?");
      setText(this.form.querySelector(".ll-panel-note"), run ? NOTES[run.state] : this.grid.controls[refused].rule);
      this.form.classList.toggle("ll-panel-refused", !run);
      const canRun = run?.state === "idle" || run?.state === "failed";
      this.form.querySelector(".ll-panel-run")?.setAttribute("aria-disabled", !canRun);
    }

    #listen(group, index) {
      const field = group.querySelector(".ll-panel-number");
      group.onchange = ({ target }) => (target === field ? this.#commit() : this.#pick(index, target.value));
      if (field) {
        field.oninput = () => this.answer();
        field.onkeydown = (event) => this.#step(event, index);
      }
      return { field, radios: [...group.querySelectorAll("[type=radio]")], select: group.querySelector("select") };
    }

    #firstListed(index) {
      return this.listed?.[index] ?? this.grid.controls[index].choices[0].text;
    }

    /** A text per control: what is typed in its field, or else its listed choice. Null where it is refused. */
    #settings() {
      return this.groups.map(({ field }, index) => {
        const typed = field?.value.trim();
        return typed ? this.grid.acceptTyped(index, typed) : this.listed[index];
      });
    }

    #pick(index, text) {
      const { field } = this.groups[index];
      if (field) field.value = "";
      this.listed[index] = text;
      if (!this.grid.data.live) this.listed = [...this.grid.nearest(this.listed, index)];
      this.#commit();
    }

    #commit() {
      const texts = this.#settings();
      if (texts.includes(null)) return this.answer();
      this.texts = texts;
      this.actions.choose(texts);
    }

    #submit() {
      const refused = this.#settings().indexOf(null);
      if (refused >= 0) return this.groups[refused].field.focus();
      this.#commit();
      this.actions.submit();
    }

    /** The up and down keys add and take away one, within the bounds. */
    #step(event, index) {
      const change = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!change) return;
      event.preventDefault();
      const [low, high] = this.grid.controls[index].bounds;
      const from = Number(this.#settings()[index] ?? this.texts[index]) || 0;
      const next = Math.min(high, Math.max(low, Number((from + change).toPrecision(15))));
      event.target.value = this.grid.numbers.exact(next, false);
      this.#commit();
    }

    #writeField(index) {
      const { field } = this.groups[index];
      const text = this.texts[index];
      if (field) field.value = this.grid.choice(index, text) ? "" : this.grid.numbers.exact(Number(text), false);
    }

    /** Marks one control's setting as chosen, and its choices that are not stored with the other settings. */
    #mark(index, texts) {
      const { radios, select, field } = this.groups[index];
      const text = texts[index];
      for (const radio of radios) {
        radio.checked = radio.value === text;
        radio.parentElement.classList.toggle("ll-panel-off", !this.grid.isStored(texts.with(index, radio.value)));
      }
      if (select) select.selectedIndex = [...select.options].findIndex((option) => option.value === text);
      if (!field) return;
      field.setAttribute("aria-invalid", text === null);
      if (field.value && text !== null) field.setAttribute("aria-valuenow", text);
      else field.removeAttribute("aria-valuenow");
    }
  };
})();
