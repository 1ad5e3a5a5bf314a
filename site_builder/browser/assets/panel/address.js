// A panel's settings and runs in the page's address: ?sweep.width=8&sweep-run=width:4,head:binary
// Anyone can write an address, so all that is read passes the same checks as typed values.
liveLab.panel.Address = class {
  constructor(label, grid) {
    this.grid = grid;
    this.settingKeys = grid.controls.map((control) => `${label}.${control.name}`);
    this.runKey = `${label}-run`;
  }

  read() {
    const { grid } = this;
    const { start, maxRuns } = grid.data;
    const query = new URLSearchParams(location.search);
    const settings = this.settingKeys.map((key, index) => grid.accept(index, query.get(key)) ?? start[index]);
    const runs = query.getAll(this.runKey).slice(0, maxRuns).map((run) => this.#parse(run));
    return { settings: grid.offers(settings) ? settings : start, runs: runs.filter((run) => grid.offers(run)) };
  }

  // Browsers refuse too many changes of address in a row, as when an arrow key is held.
  write(current, runs) {
    const page = location.pathname;
    const replace = () => page === location.pathname && history.replaceState(history.state, "", this.link(current, runs));
    clearTimeout(this.timer);
    if (performance.now() - (this.written ?? -Infinity) > 300) replace();
    else this.timer = setTimeout(replace, 300);
    this.written = performance.now();
  }

  link(current, runs, anchor) {
    const url = new URL(location.href);
    const query = new URLSearchParams(url.search);
    [...this.settingKeys, this.runKey].forEach((key) => query.delete(key));
    current.texts.forEach((text, index) => {
      if (text !== this.grid.data.start[index]) query.set(this.settingKeys[index], text);
    });
    for (const run of runs) query.append(this.runKey, this.#spell(run.texts));
    url.search = query.toString().replace(/%3A|%2C/g, decodeURIComponent);
    if (anchor) url.hash = anchor;
    return url.href;
  }

  #spell(texts) {
    const escaped = texts.map((text) => text.replace(/[%,]/g, encodeURIComponent));
    return this.grid.controls.map((control, index) => `${control.name}:${escaped[index]}`).join(",");
  }

  #parse(spelt) {
    const pairs = spelt.split(",");
    return this.grid.controls.map(({ name }, index) => {
      const text = pairs.find((pair) => pair.startsWith(`${name}:`))?.slice(name.length + 1);
      if (text === undefined) return this.grid.data.start[index];
      return this.grid.accept(index, text.replace(/%25|%2C/g, decodeURIComponent));
    });
  }
};
