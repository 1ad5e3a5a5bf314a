// A panel's settings and runs in the page's address: ?sweep.width=8&sweep-run=width:4,head:binary
// Anyone can write an address, so all that is read passes the same checks as typed values.
(() => {
  const parts = liveLab.panel;
  // Browsers refuse too many changes of address in a row, as when an arrow key is held.
  const BURST = { writes: 20, milliseconds: 10_000, pause: 500 };

  const readable = (query) => query.toString().replace(/%3A|%2C/g, decodeURIComponent);

  parts.Address = class {
    constructor(label, grid) {
      this.grid = grid;
      this.page = location.pathname;
      this.settingKeys = grid.controls.map((control) => `${label}.${control.name}`);
      this.runKey = `${label}-run`;
      this.keys = [...this.settingKeys, this.runKey];
      this.writtenAt = [];
    }

    isNamedIn(search) {
      const query = new URLSearchParams(search);
      return this.keys.some((key) => query.has(key));
    }

    read(search) {
      const { grid } = this;
      const { start, maxRuns } = grid.data;
      const query = new URLSearchParams(search);
      const settings = this.settingKeys.map((key, index) => grid.accept(index, query.get(key)) ?? start[index]);
      const runs = query.getAll(this.runKey).slice(0, maxRuns).map((run) => this.#parse(run));
      return { settings: grid.offers(settings) ? settings : start, runs: runs.filter((run) => grid.offers(run)) };
    }

    write(current, runs) {
      const replace = () => {
        if (location.pathname === this.page) history.replaceState(history.state, "", this.link(current, runs));
      };
      const now = performance.now();
      this.writtenAt = [...this.writtenAt.filter((time) => now - time < BURST.milliseconds), now];
      clearTimeout(this.timer);
      if (this.writtenAt.length <= BURST.writes) replace();
      else this.timer = setTimeout(replace, BURST.pause);
    }

    /** The page's address, with this panel's part brought up to date. */
    link(current, runs, anchor) {
      const url = new URL(location.href);
      url.search = this.query(current, runs, url.search);
      if (anchor) url.hash = anchor;
      return url.href;
    }

    query(current, runs, search = "") {
      const query = new URLSearchParams(search);
      this.keys.forEach((key) => query.delete(key));
      current.texts.forEach((text, index) => {
        if (text !== this.grid.data.start[index]) query.set(this.settingKeys[index], text);
      });
      for (const run of runs) query.append(this.runKey, this.#spell(run.texts));
      return readable(query);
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

  // Material makes the page's links absolute as it loads, so a link to a heading holds the query of that
  // moment. These are those queries. A link with any other query was written so by the author.
  const queriesAtLoad = new Set();
  parts.noteQuery = () => queriesAtLoad.add(location.search);

  /** Lets a link within the page carry the panels' runs, for the length of one click. */
  function carryRuns(event, panels) {
    const link = event.target.closest?.("a[href]");
    const isWithinPage = link?.origin === location.origin && link.pathname === location.pathname;
    if (!isWithinPage || !panels.length || link.search === location.search) return;
    const ownQuery = queriesAtLoad.has(link.search) ? "" : link.search;
    if (panels.some((panel) => panel.address.isNamedIn(ownQuery))) {
      event.stopPropagation(); // the link asks for other runs, and instant navigation would not load them
      return;
    }
    const query = new URLSearchParams(location.search);
    new URLSearchParams(ownQuery).forEach((value, key) => query.set(key, value));
    const written = link.getAttribute("href");
    link.search = ownQuery ? readable(query) : location.search;
    setTimeout(() => link.setAttribute("href", written));
  }

  /** Keeps the runs in the address while the reader moves within the page. `panels()` lists the page's. */
  parts.guardAddress = (panels) => {
    addEventListener("click", (event) => carryRuns(event, panels()), true);
    addEventListener("popstate", () => {
      for (const panel of panels()) {
        if (panel.memory.query() !== null) panel.writeAddress();
      }
    });
  };
})();
