// Searches, filters and sorts the table. The page is complete without this script, which never makes markup from text.
"use strict";

/** Laying out thousands of rows on every keystroke would make typing lag, so the rest wait behind a button. */
const FIRST_ROWS = 100;
const NAME_COLUMN = 1;
const HOUR = 3600 * 1000;

/**
 * @typedef {object} Clock
 * @property {HTMLTableSectionElement} section Its row, and its hint's.
 * @property {string} health
 * @property {string} words What a search looks in, in lower case.
 * @property {(string | number | null)[]} keys What each column sorts by; null if it has no value.
 */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
function all(selector, type) {
  return [...document.querySelectorAll(selector)].flatMap((element) => (element instanceof type ? [element] : []));
}

/**
 * @param {HTMLTableSectionElement} section
 * @returns {Clock}
 */
function readClock(section) {
  const row = section.rows[0];
  const health = section.dataset.health ?? "";
  const name = [...row.cells[NAME_COLUMN].querySelectorAll("a, .names")].map((part) => part.textContent).join(" ");
  const details = [...row.querySelectorAll("small")].map((part) => part.textContent).join(" ");
  const keys = [...row.cells].map(({ dataset: { key } }, column) => (column === NAME_COLUMN ? name : key ? Number(key) : null));
  return { section, health, words: `${health} ${name} ${details}`.toLowerCase(), keys };
}

const alphabet = new Intl.Collator("en", { numeric: true });

/**
 * A clock with no value comes last in either direction.
 * @param {number} column
 * @param {number} direction 1 or -1.
 * @returns {(a: Clock, b: Clock) => number}
 */
function byColumn(column, direction) {
  return ({ keys: { [column]: a } }, { keys: { [column]: b } }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return direction * (typeof a === "number" && typeof b === "number" ? a - b : alphabet.compare(String(a), String(b)));
  };
}

/** @param {HTMLTableElement} table */
function enliven(table) {
  const [search] = all("#search", HTMLInputElement);
  const [shown] = all("#shown", HTMLElement);
  const [more, reset] = all("#more, #reset", HTMLButtonElement);
  const tallies = all(".tally", HTMLButtonElement);
  const headers = all("th", HTMLTableCellElement);
  const worstFirst = [...table.tBodies].map(readClock);
  let sorted = worstFirst;

  function show(limit = FIRST_ROWS) {
    const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const healths = tallies.filter((tally) => tally.getAttribute("aria-pressed") === "true").map((tally) => tally.value);
    const matching = sorted.filter(
      (clock) => (healths.length === 0 || healths.includes(clock.health)) && terms.every((term) => clock.words.includes(term)),
    );
    // The head stays in place, or the button that sorts would lose the focus.
    for (const section of [...table.tBodies]) section.remove();
    for (const clock of matching.slice(0, limit)) table.append(clock.section);

    const [count, total] = [matching.length, sorted.length].map((n) => n.toLocaleString("en"));
    reset.hidden = terms.length + healths.length === 0;
    more.hidden = matching.length <= limit;
    more.textContent = `Show all ${count}`;
    shown.textContent =
      (reset.hidden ? `${total} in all` : `${count} of ${total} match`) + (more.hidden ? "" : `; the first ${limit} are shown`);
  }

  for (const header of headers) {
    header.querySelector("button")?.addEventListener("click", () => {
      const descending = header.getAttribute("aria-sort") === "ascending";
      for (const other of headers) other.removeAttribute("aria-sort");
      header.setAttribute("aria-sort", descending ? "descending" : "ascending");
      sorted = [...worstFirst].sort(byColumn(header.cellIndex, descending ? -1 : 1));
      show();
    });
  }
  for (const tally of tallies) {
    tally.addEventListener("click", () => {
      tally.setAttribute("aria-pressed", String(tally.getAttribute("aria-pressed") !== "true"));
      show();
    });
  }
  search.addEventListener("input", () => show());
  // These two buttons vanish when pressed, so each hands the focus on.
  more.addEventListener("click", () => {
    show(Infinity);
    table.tBodies[FIRST_ROWS].querySelector("a")?.focus();
  });
  reset.addEventListener("click", () => {
    search.value = "";
    for (const tally of tallies) tally.setAttribute("aria-pressed", "false");
    show();
    search.focus();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    search.focus();
  });
  search.hidden = false;
  show();
}

/**
 * An old page of healthy clocks must not pass for a healthy fleet.
 * @param {HTMLTimeElement} taken
 */
function showAge(taken) {
  const hours = Math.floor((Date.now() - Date.parse(taken.dateTime)) / HOUR);
  const [age] = all("#age", HTMLElement);
  if (hours >= 2) age.textContent = `That was ${hours < 48 ? `${hours} hours` : `${Math.floor(hours / 24)} days`} ago.`;
}

// While this class is set, the browser lays out only the first rows of those that it has read.
document.documentElement.classList.add("loading");
document.addEventListener("DOMContentLoaded", () => {
  document.documentElement.classList.remove("loading");
  all("#clocks", HTMLTableElement).forEach(enliven);
  for (const taken of all("#taken", HTMLTimeElement)) {
    showAge(taken);
    setInterval(showAge, HOUR / 60, taken);
  }
});
