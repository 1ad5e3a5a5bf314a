// Under `mkdocs serve` only: keeps the author's place through a reload.
// Browsers keep a distance from the top, which is another place while placeholders stand in for tables.
(() => {
  const KEY = "live-lab place";
  const BLOCKS = ":is(article, [role=main]) :is(h1, h2, h3, h4, h5, h6, p, li)";
  const READER_MOVES = ["wheel", "touchstart", "keydown", "pointerdown"];

  const blocks = () => [...document.querySelectorAll(BLOCKS)].filter((block) => block.checkVisibility?.() ?? true);
  const wordsOf = (block) => block.textContent.slice(0, 80);
  const topOf = (block) => block.getBoundingClientRect().top;

  /** Every block of prose, nearest to the top of the window first. Some may be gone after the reload. */
  function landmarks() {
    const counts = new Map();
    const all = blocks().map((block) => {
      const words = wordsOf(block);
      counts.set(words, (counts.get(words) ?? 0) + 1);
      return { words, nth: counts.get(words) - 1, top: topOf(block) };
    });
    const distance = ({ top }) => (top >= 0 && top < innerHeight ? top : innerHeight + Math.abs(top));
    return all.sort((a, b) => distance(a) - distance(b)).slice(0, 50);
  }

  /** The place from before the reload, for as long as the reader has not moved from it. */
  let held = null;
  let heldAt = null; // where that put the window, which is short of the place if the page is too short

  function goBack() {
    if (!held || held.path !== location.pathname) return;
    const present = blocks();
    for (const { words, nth, top } of held.landmarks) {
      const block = present.filter((each) => wordsOf(each) === words)[nth];
      if (!block) continue;
      scrollBy({ top: topOf(block) - top, behavior: "instant" });
      heldAt = scrollY;
      return;
    }
  }

  addEventListener("pagehide", () => {
    const stays = held && held.path === location.pathname && heldAt === scrollY;
    const place = stays ? held : { path: location.pathname, landmarks: scrollY ? landmarks() : [] };
    sessionStorage.setItem(KEY, JSON.stringify(place));
  });

  if (performance.getEntriesByType("navigation")[0]?.type !== "reload") return;
  held = JSON.parse(sessionStorage.getItem(KEY));
  for (const move of READER_MOVES) addEventListener(move, () => (held = null), { once: true, passive: true });
  new ResizeObserver(goBack).observe(document.body); // figures and tables find their height late
  addEventListener("load", () => requestAnimationFrame(goBack)); // after the browser's own attempt
})();
