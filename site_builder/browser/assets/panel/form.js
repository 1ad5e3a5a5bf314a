// The controls, and the answer for their settings.
liveLab.panel.Form = class {
  constructor(form, grid, choose) {
    Object.assign(this, { form, grid, choose });
    this.groups = [...form.querySelectorAll(".ll-panel-control")].map((group, index) => {
      group.oninput = (event) => this.#edited(index, event.target, false);
      group.onchange = (event) => this.#edited(index, event.target, true);
      return {
        radios: [...group.querySelectorAll("[type=radio]")],
        select: group.querySelector("select"),
        number: group.querySelector("[type=number]"),
      };
    });
    const { series, start } = grid.data;
    this.groups[series?.control]?.radios.forEach((radio) => {
      radio.parentElement.classList.add("ll-panel-series");
      radio.parentElement.style.setProperty("--ll-series", grid.color(start.with(series.control, radio.value)));
    });
  }

  // The field that the reader is typing in is left alone.
  write(texts, typing) {
    this.texts = texts;
    this.groups.forEach(({ radios, select, number }, index) => {
      const listed = this.grid.controls[index].choices.some((choice) => choice.text === texts[index]);
      for (const radio of radios) {
        radio.checked = radio.value === texts[index];
        radio.parentElement.classList.toggle("ll-panel-off", !this.grid.isStored(texts.with(index, radio.value)));
      }
      if (select) select.value = texts[index];
      if (number && number !== typing) {
        number.value = listed ? "" : texts[index];
        number.removeAttribute("aria-invalid");
      }
    });
  }

  isValid() {
    const refused = this.#refused();
    refused?.focus();
    return !refused;
  }

  answer(run) {
    const refused = this.groups.findIndex(({ number }) => number && number === this.#refused());
    const notes = {
      stored: "stored",
      computed: "computed here",
      idle: "not stored",
      queued: "waiting to run",
      running: "running",
      failed: "the run failed",
    };
    const value = (refused < 0 && run.reading?.cells[0]) || "?";
    this.#set(".ll-panel-readout strong", value);
    this.#set(".ll-panel-note", refused < 0 ? notes[run.state] : this.#rule(refused));
    this.form.classList.toggle("ll-panel-refused", refused >= 0);
    const ready = refused < 0 && (run.state === "idle" || run.state === "failed");
    this.form.querySelector(".ll-panel-run")?.setAttribute("aria-disabled", !ready);
  }

  #edited(index, field, done) {
    const typed = field.type === "number";
    const empty = typed && field.value === "" && !field.validity.badInput;
    const { start, live } = this.grid.data;
    const text = empty ? start[index] : this.grid.accept(index, field.value);
    if (typed) field.setAttribute("aria-invalid", text === null);
    if (text === null) return this.choose(this.texts, false);
    const texts = this.texts.with(index, text);
    this.write(live ? texts : this.grid.nearest(texts, index), typed ? field : null);
    this.choose(this.texts, done);
  }

  #refused() {
    return this.form.querySelector("[aria-invalid=true]");
  }

  #rule(index) {
    const { label, whole } = this.grid.controls[index];
    return `${label} must be a ${whole ? "whole " : ""}number from ${this.groups[index].number.placeholder}`;
  }

  // Screen readers announce each change, even one to the same text.
  #set(selector, text) {
    const element = this.form.querySelector(selector);
    if (element.textContent !== text) element.textContent = text;
  }
};
