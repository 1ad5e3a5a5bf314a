// Fits the JSON of a figure to the page as it is now: its size, font and palette, and the reader's zoom.
(() => {
  const isObject = (value) => value?.constructor === Object;

  function merged(base, changes) {
    const both = Object.entries(changes).map(([key, value]) =>
      [key, isObject(value) && isObject(base[key]) ? merged(base[key], value) : value]);
    return { ...base, ...Object.fromEntries(both) };
  }

  /** A copy in which var(--name) is the colour that it has now: Plotly knows no CSS variables. */
  function resolved(value, style, key = "") {
    if (typeof value === "string") {
      const variable = /color/.test(key) && value.match(/^var\((--[\w-]+)\)$/);
      return (variable && style.getPropertyValue(variable[1]).trim()) || value;
    }
    if (Array.isArray(value)) return value.map((item) => resolved(item, style, key));
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, resolved(item, style, name)]));
  }

  /** `view` holds the parts of the layout that the reader has moved, such as {xaxis: {range}}. */
  liveLab.themed = (spec, size, view, element) => {
    const style = getComputedStyle(element);
    const font = { family: style.fontFamily };
    const { data = [], layout: sized } = spec.sizes[size];
    // While `uirevision` stays the same, Plotly keeps the series that the reader has hidden.
    let layout = merged({ font, hoverlabel: { font }, legend: { uirevision: 1 } }, merged(spec.layout, sized));
    for (const [part, moved] of Object.entries(view)) {
      layout = merged(layout, { [part]: { ...layout[part]?.zoomed, ...moved } });
    }
    if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // a finger must scroll the page
    return resolved({ data: [...spec.data, ...data], layout, frames: spec.frames }, style);
  };
})();
