// What outlasts the page. Each tab remembers a panel's settings and table. The browser keeps the runs that
// it computed, until they are removed from the table or the published code, data or runtime changes.
liveLab.panel.Memory = class {
  constructor(id, grid) {
    this.grid = grid;
    this.key = `live-lab:${location.pathname.replace(/index\.html$/, "")}#${id}`;
    const { live } = grid.data;
    this.version = live && `${live.bundle} ${live.runtime}`; // both are named by their content
  }

  /** The panel's part of the address as this tab last had it, or null. */
  query() {
    return this.#read("sessionStorage");
  }

  keepQuery(query) {
    this.#write("sessionStorage", query);
  }

  /** Gives the kept runs their readings back. */
  computedRuns() {
    return this.#kept().map(({ texts, reading, seconds }) =>
      Object.assign(this.grid.run(texts), { state: "computed", reading, seconds }),
    );
  }

  /** Keeps the computed runs among these, beside any that another tab has computed. */
  keepComputedRuns(runs) {
    const ofOtherTabs = this.#kept().filter(({ texts }) => this.grid.run(texts).state !== "computed");
    const ours = [...runs].filter((run) => run.state === "computed");
    const newest = [...ofOtherTabs, ...ours].slice(-this.grid.data.maxRuns);
    this.#write("localStorage", newest.length ? { version: this.version, runs: newest } : null);
  }

  #kept() {
    const kept = this.#read("localStorage");
    const isCurrent = kept && kept.version === this.version;
    return isCurrent ? kept.runs.filter(({ texts }) => this.grid.acceptsAll(texts)) : [];
  }

  // A browser may refuse storage, or have none left. The panel then works without a memory.
  #read(storage) {
    try {
      return JSON.parse(window[storage].getItem(this.key));
    } catch {
      return null;
    }
  }

  #write(storage, value) {
    try {
      if (value === null) window[storage].removeItem(this.key);
      else window[storage].setItem(this.key, JSON.stringify(value));
    } catch {}
  }
};
