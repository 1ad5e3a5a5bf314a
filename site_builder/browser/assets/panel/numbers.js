// Numbers that a reader types, and the few that only the browser knows, in the site's language.
// Results are not among them: Python writes those.
liveLab.panel.Numbers = class {
  constructor({ language, group }) {
    this.language = language;
    // Readers type a plain space or apostrophe for the narrow and the curly ones.
    this.group = /\s/.test(group) ? " " : group.replace("’", "'");
  }

  /**
   * The number that a typed text stands for, or NaN. Marks that group digits as the site does are dropped,
   * and any other comma or point is a decimal sign. So in English "1,000" is a thousand and "0,5" a half.
   */
  read(typed) {
    const text = typed.normalize("NFKC").trim().replaceAll("−", "-").replaceAll("’", "'");
    const grouped = new RegExp(`^[-+]?[1-9]\\d{0,2}([${this.group}]\\d{2})*([${this.group}]\\d{3})+(?![\\d${this.group}])`);
    const ungrouped = text.replace(grouped, (whole) => whole.replaceAll(this.group, ""));
    const plain = ungrouped.replace(/[,٫]/, ".");
    return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
  }

  /** With all its digits, as a setting is shown. */
  exact(number, grouped) {
    return this.#format(number, { maximumSignificantDigits: 21, useGrouping: grouped });
  }

  /** With one decimal, as seconds and megabytes are shown. */
  rough(number) {
    return this.#format(number, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
  }

  #format(number, options) {
    return number.toLocaleString(this.language, { numberingSystem: "latn", ...options });
  }
};
