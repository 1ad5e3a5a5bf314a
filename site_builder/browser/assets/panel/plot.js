// The runs as points or curves in a small SVG plot, which needs no library and so no wait.
(() => {
  const MARGIN = { top: 26, right: 14, bottom: 42 };
  const LINE_HEIGHT = 14;
  const LETTER_WIDTH = 7;
  const svg = (tag, ...rest) => liveLab.panel.make(`svg:${tag}`, ...rest);

  function linearTicks(low, high, count) {
    const rough = (high - low) / count;
    const step = [1, 2, 5, 10].map((each) => each * 10 ** Math.floor(Math.log10(rough))).find((each) => each >= rough);
    const first = Math.ceil(low / step);
    return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step);
  }

  function logTicks(low, high, count) {
    const powers = linearTicks(Math.floor(low), Math.ceil(high), Math.ceil(high) - Math.floor(low));
    const within = (factors) =>
      powers.flatMap((power) => factors.map((each) => each * 10 ** power)).filter((tick) => 10 ** low <= tick && tick <= 10 ** high);
    const ticks = [[1, 2, 5], [1, 3]].map(within).find((each) => each.length <= count) ?? within([1]);
    if (ticks.length < 2) return linearTicks(10 ** low, 10 ** high, 3).filter((tick) => tick > 0);
    return ticks.filter((_, at) => at % Math.ceil(ticks.length / count) === 0);
  }

  function tickText(tick) {
    const size = Math.abs(tick);
    if (size && (size < 1e-4 || size >= 1e9)) return Number(tick.toPrecision(6)).toExponential();
    return (tick + 0).toLocaleString("en", { maximumSignificantDigits: 8 });
  }

  // `share` tells how far along the axis a value lies, from 0 to 1.
  function axis(values, log, count) {
    const flat = values.map((value) => (log ? Math.log10(value) : value));
    const [least, most] = [flat.reduce((a, b) => Math.min(a, b)), flat.reduce((a, b) => Math.max(a, b))];
    const pad = 0.06 * (most - least) || (log ? 0.3 : 0.1 * Math.abs(most) || 1);
    const [low, high] = [least - pad, most + pad];
    const share = (value) => ((log ? Math.log10(value) : value) - low) / (high - low);
    return { share, ticks: (log ? logTicks : linearTicks)(low, high, count) };
  }

  liveLab.panel.Plot = class {
    constructor(box, grid) {
      Object.assign(this, { box, grid });
      // The stored grid sets the axes, so that points stay put as others come and go.
      this.stored = grid.data.stored.flatMap((run) => this.#points(run));
      new ResizeObserver(() => this.scene && this.draw(this.scene)).observe(box);
    }

    draw(scene) {
      this.scene = scene;
      const { clientWidth: width, clientHeight: height } = this.box;
      if (!width) return; // in a closed tab
      const { plot, lines } = this.grid.data;
      const runs = scene.runs.filter((run) => run.reading);
      const points = [...this.stored, ...runs.flatMap((run) => this.#points(run.reading))];
      const across = axis(points.map(([x]) => x), plot.log, Math.max(3, Math.floor(width / 80)));
      const up = axis([...points.map(([, y]) => y), ...lines.map((line) => line.value)], false, 6);
      const left = 12 + LETTER_WIDTH * Math.max(...up.ticks.map((tick) => tickText(tick).length));
      const names = LETTER_WIDTH * Math.max(0, ...lines.map((line) => line.name.length));
      const [right, bottom] = [width - MARGIN.right - Math.min(names, width / 3), height - MARGIN.bottom];
      const frame = {
        left,
        right,
        x: (value) => left + across.share(value) * (right - left),
        y: (value) => bottom - up.share(value) * (bottom - MARGIN.top),
      };
      this.box.firstElementChild.replaceChildren(
        ...up.ticks.flatMap((tick) => [
          svg("line", { class: "ll-panel-rule", x1: left, x2: right, y1: frame.y(tick), y2: frame.y(tick) }),
          svg("text", { x: left - 6, y: frame.y(tick) + 4, "text-anchor": "end" }, tickText(tick)),
        ]),
        ...across.ticks.map((tick) => svg("text", { x: frame.x(tick), y: bottom + 16, "text-anchor": "middle" }, tickText(tick))),
        svg("text", { x: 0, y: 12 }, plot.y),
        svg("text", { x: (left + right) / 2, y: height - 6, "text-anchor": "middle" }, plot.x),
        ...this.#references(frame, Math.floor((width - right - 6) / LETTER_WIDTH)),
        ...runs.map((run) => this.#series(run, frame)),
      );
    }

    #points(reading) {
      return reading.points.filter(([x]) => x > 0 || !this.grid.data.plot.log);
    }

    // Each name stands at the end of its line, moved down if the one above is in the way.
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
      const places = this.#points(run.reading).map((point) => [x(point[0]), y(point[1])]);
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
