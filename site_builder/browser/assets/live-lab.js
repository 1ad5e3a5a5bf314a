// The one script on every page. It loads the others when a page needs them.
// Classic scripts, not modules, so that a site also works from file://.
(() => {
  if (window.liveLab) return;

  const folder = new URL(".", document.currentScript.src);
  const loading = new Map();

  /** The address of a file under assets/live-lab/, named with or without that prefix. */
  const url = (path) => new URL(path.replace(/^assets\/live-lab\//, ""), folder).href;

  /** Runs a script once. After a failure, the next call tries again. */
  function load(path) {
    const src = url(path);
    if (!loading.has(src)) {
      loading.set(src, new Promise((resolve, reject) => {
        const onerror = () => {
          loading.delete(src);
          reject(new Error(`Could not load ${src}`));
        };
        document.head.append(Object.assign(document.createElement("script"), { src, onload: resolve, onerror }));
      }));
    }
    return loading.get(src);
  }

  window.liveLab = { url, load };

  const unloaded = new Map([
    ["live-table", "tables.js"],
    ["live-figure", "figures.js"],
    ["live-panel", "panel.js"],
  ]);

  function loadWhatIsNeeded() {
    for (const [tag, script] of unloaded) {
      if (document.getElementsByTagName(tag).length) {
        unloaded.delete(tag);
        load(script).catch(() => document.documentElement.classList.add(`ll-without-${tag}`));
      }
    }
  }

  /** Closes the pop-ups of numbers and claims, until the pointer or the focus next comes to one. */
  function closePopUpsOnEscape() {
    const { classList } = document.documentElement;
    addEventListener("keydown", ({ key }) => key === "Escape" && classList.add("ll-no-tips"));
    for (const arrival of ["pointerover", "pointerdown", "focusin"]) {
      addEventListener(arrival, ({ target }) => target.matches?.("[data-tip]") && classList.remove("ll-no-tips"));
    }
  }

  // Instant navigation swaps the content without loading a page.
  new MutationObserver(loadWhatIsNeeded).observe(document.documentElement, { childList: true, subtree: true });
  loadWhatIsNeeded();
  closePopUpsOnEscape();
  load("history.js").catch(console.error);
})();
