// Makes Back and Forward land where the reader was, under Material's instant navigation.
// Material scrolls before the page has arrived, and then saves that position. Folds close, too.
(() => {
  const SETTLING_MS = 1000; // panels and fonts may still change the page's height
  const READER_ACTS = ["wheel", "touchstart", "keydown", "pointerdown"];
  const visits = new Map(); // by page and scroll position, which is all that an entry of the history holds
  let restoring = new AbortController();

  const article = () => document.querySelector("[data-md-component=content] > article");
  const keyAt = (y) => `${document.querySelector("link[rel=canonical]")?.href} ${Math.round(y)}`;
  const switches = () => [...article().querySelectorAll(":is(details, .tabbed-set > input, .ll-show-data):not(live-panel *)")];
  const isOn = (element) => Boolean(element.open || element.checked || element.getAttribute("aria-expanded") === "true");

  function turnOn(element) {
    if (element.matches("details")) element.open = true;
    else element.click();
  }

  /** Notes what is unfolded, and which block of the text is at the top of the window. */
  function remember() {
    if (!article()) return;
    const boxes = [...article().children].map((block) => block.getBoundingClientRect());
    const block = boxes.findIndex((box) => box.height && box.bottom > 0);
    visits.set(keyAt(scrollY), { block, top: boxes[block]?.top, states: switches().map(isOn) });
  }

  /** Holds the page at the reader's place until it has settled, or until the reader moves. */
  function restore(y, signal) {
    const visit = visits.get(keyAt(y));
    switches().forEach((element, index) => {
      if (visit?.states[index] && !isOn(element)) turnOn(element);
    });
    for (const act of READER_ACTS) addEventListener(act, () => restoring.abort(), { signal, passive: true });
    const end = performance.now() + SETTLING_MS;
    const hold = () => {
      if (signal.aborted) return;
      const block = article()?.children[visit?.block];
      const wanted = block ? scrollY + block.getBoundingClientRect().top - visit.top : y;
      if (Math.abs(wanted - scrollY) >= 1) scrollTo({ top: wanted, behavior: "instant" });
      if (performance.now() < end) requestAnimationFrame(hold);
    };
    hold();
  }

  function leave() {
    restoring.abort();
    remember();
  }

  function onTraversal({ state }) {
    leave();
    if (typeof state?.y !== "number") return;
    restoring = new AbortController();
    const { signal } = restoring;
    const before = article();
    const arrival = new MutationObserver(() => {
      if (!article() || article() === before) return;
      arrival.disconnect();
      restore(state.y, signal);
    });
    arrival.observe(document.body, { childList: true, subtree: true });
    signal.addEventListener("abort", () => arrival.disconnect());
  }

  // Both listeners capture, so that they run before Material's.
  addEventListener("click", ({ target }) => target.closest?.("a[href]") && leave(), true);
  addEventListener("popstate", onTraversal, true);
})();
