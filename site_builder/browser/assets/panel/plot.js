// The runs as points or curves in a small SVG plot, which needs no library and so no wait.
(() => {
  const MARGIN = { top: 26, right: 14, bottom: 42 };
  const LINE_HEIGHT = 14;
  const LETTER_WIDTH = 7;
  const { svg } = liveLab.panel;

  /**
   * One axis that holds several of Python's scales, each {low, high, ticks}, with the ticks of the widest.
   * `share` tells how far along it a value lies, from 0 to 1.
   */
  function joined(scales, log) {
    const flat = log ? Math.log10 : Number;
    const span = (scale) => flat(scale.high) - flat(scale.low);
    const low = Math.min(...scales.map((scale) => scale.low));
    const high = Math.max(...scales.map((scale) => scale.high));
    const widest = scales.reduce((a, b) => (span(b) > span(a) ? b : a));
    return {
      share: (value) => (flat(value) - flat(low)) / span({ low, high }),
      ticks: widest.ticks.filter(({ value }) => low <= value && value <= high),
    };
  }

  const textWidth = (texts) => LETTER_WIDTH * Math.max(0, ...texts.map((text) => text.length));

  /** Every tick, or every second or third, so that their texts do not touch. */
  function thinned(ticks, place) {
    const room = textWidth(ticks.map((tick) => tick.text)) + LETTER_WIDTH;
    const fit = (some) => some.every((tick, at) => at === 0 || place(tick.value) - place(some[at - 1].value) >= room);
    for (let stride = 1; ; stride += 1) {
      const some = ticks.filter((_, at) => at % stride === 0);
      if (fit(some)) return some;
    }
  }

  liveLab.panel.Plot = class {
    constructor(box, grid) {
      Object.assign(this, { box, grid });
      new ResizeObserver(() => this.scene && this.draw(this.scene)).observe(box);
    }

    draw(scene) {
      this.scene = scene;
      const { clientWidth: width, clientHeight: height } = this.box;
      if (!width) return; // in a closed tab
      const { axes, lines } = this.grid.data;
      const runs = scene.runs.filter((run) => run.reading);
      const across = this.#axis("x", runs);
      const up = this.#axis("y", runs);
      const left = 12 + textWidth(up.ticks.map((tick) => tick.text));
      const right = width - MARGIN.right - Math.min(textWidth(lines.map((line) => line.name)), width / 3);
      const bottom = height - MARGIN.bottom;
      const x = (value) => left + across.share(value) * (right - left);
      const y = (value) => bottom - up.share(value) * (bottom - MARGIN.top);
      this.box.firstElementChild.replaceChildren(
        ...up.ticks.flatMap(({ value, text }) => [
          svg("line", { class: "ll-panel-rule", x1: left, x2: right, y1: y(value), y2: y(value) }),
          svg("text", { class: "ll-panel-y-tick", x: left - 6, y: y(value) + 4, "text-anchor": "end" }, text),
        ]),
        ...thinned(across.ticks, x).map(({ value, text }) =>
          svg("text", { class: "ll-panel-x-tick", x: x(value), y: bottom + 16, "text-anchor": "middle" }, text),
        ),
        svg("text", { x: 0, y: 12 }, axes.y.title),
        svg("text", { x: (left + right) / 2, y: height - 6, "text-anchor": "middle" }, axes.x.title),
        ...this.#references({ left, right, y }, Math.floor((width - right - 6) / LETTER_WIDTH)),
        ...runs.map((run) => this.#series(run, { x, y })),
      );
    }

    /** The stored grid sets an axis, so that points stay put. A run computed here brings a scale that holds it too. */
    #axis(letter, runs) {
      const { scale, log } = this.grid.data.axes[letter];
      const ofRuns = runs.map((run) => run.reading.scales?.[letter]).filter(Boolean);
      return joined([scale, ...ofRuns], log);
    }

    /** Each name stands at the end of its line, moved down if the one above is in the way. */
    #references({ left, right, y }, letters) {
      let free = 0;
      return this.grid.data.lines.toSorted((a, b) => b.value - a.value).flatMap(({ name, value }) => {
        const place = Math.max(y(value), free);
        free = place + LINE_HEIGHT;
        return [
          svg("line", { class: "ll-panel-line", x1: left, x2: right, y1: y(value), y2: y(value) }),
          svg("text", { x: right + 6, y: place + 2 }, name.length > letters ? `${name.slice(0, letters - 1)}…` : name),
        ];
      });
    }

    #series(run, { x, y }) {
      const { current, batch } = this.scene;
      const places = run.reading.points.map((point) => [x(point[0]), y(point[1])]);
      const [cx, cy] = places.at(-1) ?? [];
      const group = svg(
        "g",
        { class: `ll-panel-point ll-panel-${run.state}`, style: `--ll-series: ${this.grid.color(run.texts)}` },
        svg("title", {}, `${this.grid.describe(run)}: ${run.reading.cells[0]}`),
        places.length > 1 && svg("polyline", { points: places.join(" ") }),
        places.length > 0 && run === current && svg("circle", { class: "ll-panel-halo", cx, cy, r: 10 }),
        places.length > 0 && svg("circle", { cx, cy, r: 5 }),
      );
      group.classList.toggle("ll-panel-chosen", run === current);
      group.classList.toggle("ll-panel-earlier", batch.length > 0 && !batch.includes(run));
      return group;
    }
  };
})();
