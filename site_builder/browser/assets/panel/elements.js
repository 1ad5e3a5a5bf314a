// What the panel's parts need of the page: making elements, scrolling to them, and not spoiling a click.
(() => {
  const parts = liveLab.panel;
  const HEADER = 72; // pixels at the top of the window that a theme's header may cover
  const FOOT = 12;

  function filled(element, attributes, children) {
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    element.append(...children.filter(Boolean));
    return element;
  }

  /** Makes an element. Strings among the children become text, never markup. */
  parts.html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);

  parts.svg = (tag, attributes, ...children) =>
    filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

  /** Screen readers announce each change, even one to the same text, so this makes none that is needless. */
  parts.setText = (element, text) => {
    if (element.textContent !== text) element.textContent = text;
  };

  /** Scrolls as little as shows all the elements. If they do not fit, it shows the upper ones. */
  parts.reveal = (elements) => {
    const boxes = elements.map((element) => element.getBoundingClientRect());
    const roomAbove = Math.min(...boxes.map((box) => box.top)) - HEADER;
    const hiddenBelow = Math.max(...boxes.map((box) => box.bottom)) + FOOT - innerHeight;
    const distance = Math.min(roomAbove, Math.max(0, hiddenBelow));
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (boxes.length && distance) scrollBy({ top: distance, behavior: calm ? "auto" : "smooth" });
  };

  // A click is lost if its target moves, or is made anew, between the press and the release. That happens
  // when the press ends the typing in a field, or when a run finishes. So such changes wait for the click.
  let postponed = null; // while a mouse button is down: the latest change of each owner

  parts.betweenClicks = (owner, change) => (postponed ? postponed.set(owner, change) : change());

  function release() {
    const changes = postponed;
    postponed = null;
    changes?.forEach((change) => change());
  }

  function press({ button, target }) {
    const opensMenu = button !== 0 || target.closest?.("select"); // a menu swallows the release
    if (!opensMenu) postponed ??= new Map();
  }

  addEventListener("mousedown", press, true);
  addEventListener("mouseup", () => setTimeout(release), true);
  for (const type of ["click", "dragend", "contextmenu"]) addEventListener(type, release, true);
})();
