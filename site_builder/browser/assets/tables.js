// <live-table>: each heading becomes a button that sorts upwards, downwards, then as written.
(() => {
  const FIRST_ROWS = 500; // tables.css hides the rest until they are asked for
  const collator = new Intl.Collator(language(), { numeric: true });

  /** The page's language, if the browser can read its code. */
  function language() {
    try {
      return Intl.getCanonicalLocales(document.documentElement.lang.replaceAll("_", "-"))[0];
    } catch {
      return undefined;
    }
  }

  /** The cell's rank, which the build decided; or its text; or null where the value is missing. */
  function valueOf(cell) {
    const { order } = cell.dataset;
    if (order === undefined) return cell.textContent;
    return order === "" ? null : Number(order);
  }

  function compare(a, b, sign) {
    if (a === null || b === null) return (a === null) - (b === null);
    if (typeof a === "number" && typeof b === "number") return sign * ((a > b) - (a < b));
    return sign * collator.compare(a, b);
  }

  customElements.define("live-table", class extends HTMLElement {
    #written;

    connectedCallback() {
      for (const heading of this.querySelectorAll("th[scope=col]")) {
        if (!heading.querySelector("button")) {
          const button = Object.assign(document.createElement("button"), { type: "button", className: "ll-sort" });
          if (!heading.textContent.trim()) button.ariaLabel = "Sort";
          button.append(...heading.childNodes);
          heading.append(button);
        }
        heading.onclick = () => this.#sort(heading);
      }
      if (this.querySelector("tbody").rows.length > FIRST_ROWS) this.#offerAllRows();
    }

    #offerAllRows() {
      this.querySelector(".ll-more")?.remove();
      const textContent = `Show all ${this.querySelector("tbody").rows.length.toLocaleString(language())} rows`;
      const button = Object.assign(document.createElement("button"), { type: "button", className: "ll-action ll-more", textContent });
      button.onclick = () => {
        this.classList.add("ll-all");
        this.focus({ preventScroll: true });
        button.remove();
      };
      this.append(button);
    }

    #sort(heading) {
      const body = this.querySelector("tbody");
      const direction = { ascending: "descending", descending: null, null: "ascending" }[heading.getAttribute("aria-sort")];
      for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
      this.#written ??= [...body.rows];
      const rows = this.#written.map((row) => [valueOf(row.cells[heading.cellIndex]), row]);
      if (direction) {
        heading.setAttribute("aria-sort", direction);
        rows.sort(([a], [b]) => compare(a, b, direction === "ascending" ? 1 : -1));
      }
      body.replaceChildren(); // taking rows out one by one is quadratic
      for (const [, row] of rows) body.append(row);
    }
  });
})();
