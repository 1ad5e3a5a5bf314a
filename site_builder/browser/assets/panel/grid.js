// The settings that a panel accepts, and the one run that stands for each combination of them.
liveLab.panel.Grid = class {
  constructor(data, numbers) {
    this.data = data;
    this.numbers = numbers;
    this.controls = data.controls;
    this.known = new Map();
    for (const { texts, ...reading } of data.stored) Object.assign(this.run(texts), { state: "stored", reading });
  }

  run(texts) {
    const key = JSON.stringify(texts);
    if (!this.known.has(key)) this.known.set(key, { texts, key, state: "idle", reading: null });
    return this.known.get(key);
  }

  isStored(texts) {
    return this.known.get(JSON.stringify(texts))?.state === "stored";
  }

  /** The control's listed choice with this text, if it has one. */
  choice(index, text) {
    return this.controls[index].choices.find((choice) => choice.text === text);
  }

  /** The one spelling of a value that came in an address, or null if the control refuses it. */
  accept(index, text) {
    if (this.choice(index, text)) return text;
    const isNumber = /^-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text);
    return isNumber ? this.#acceptNumber(index, Number(text)) : null;
  }

  /** The same for a number that a reader typed in the site's language. */
  acceptTyped(index, typed) {
    return this.#acceptNumber(index, this.numbers.read(typed));
  }

  acceptsAll(texts) {
    return texts.every((text, index) => this.accept(index, text) === text);
  }

  #acceptNumber(index, number) {
    const { choices, bounds, whole } = this.controls[index];
    if (!bounds) return null;
    const listed = choices.find((choice) => Number(choice.text) === number);
    if (listed) return listed.text;
    const fits = bounds[0] <= number && number <= bounds[1] && (!whole || Number.isSafeInteger(number));
    return fits ? String(number) : null;
  }

  offers(texts) {
    return !texts.includes(null) && (Boolean(this.data.live) || this.isStored(texts));
  }

  /** The stored settings that keep this control's value, and as many of the others as they can. */
  nearest(texts, index) {
    const agreement = (other) => other.filter((text, at) => text === texts[at]).length;
    return this.data.stored
      .map((run) => run.texts)
      .filter((other) => other[index] === texts[index])
      .reduce((best, other) => (agreement(other) > agreement(best) ? other : best));
  }

  label(index, text) {
    return this.choice(index, text)?.label ?? this.numbers.exact(Number(text), this.controls[index].grouped);
  }

  /** Such as "width 4". A word says enough by itself if it has the series' colour beside it. */
  phrase(index, text) {
    const { label, worded } = this.controls[index];
    const plain = index === this.data.series?.control && worded;
    return plain ? this.label(index, text) : `${label}${worded ? ":" : ""} ${this.label(index, text)}`;
  }

  /** The indexes of all the controls, with the coloured one first. */
  order() {
    const series = this.data.series?.control;
    return this.controls.map((_, index) => index).sort((a, b) => (b === series) - (a === series));
  }

  /** Those on which the runs differ. */
  varying(runs) {
    if (runs.length < 2) return this.order();
    return this.order().filter((index) => runs.some((run) => run.texts[index] !== runs[0].texts[index]));
  }

  describe(run, indexes = this.order()) {
    return indexes.map((index) => this.phrase(index, run.texts[index])).join(" · ") || this.data.name;
  }

  color(texts) {
    const { series } = this.data;
    if (!series) return "var(--ll-blue)";
    const at = this.controls[series.control].choices.findIndex((choice) => choice.text === texts[series.control]);
    return series.colors[at] ?? "var(--ll-muted)"; // a typed value has no colour of its own
  }
};
