// Searches, filters and sorts the table, and words its times. The page is complete without this script, which never makes
// markup from text. The console's table is searched and sorted by the server, so there it only words the times.
//
// The view lives in the address, as in #q=api&health=silent,failing&sort=-next&all=1&exact=1. A control only changes the
// address, and the page is drawn from that, so a reload, a shared link and the Back button all give the same view.
"use strict";

/** Laying out thousands of rows on every keystroke would make typing lag, so the rest wait behind a button. */
const FIRST_ROWS = 100;
const NAME_COLUMN = 1;
const MINUTE = 60 * 1000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
/** Past this age the page says that it is old, and gives only exact times. */
const OLD = 2 * HOUR;

/**
 * @typedef {object} Clock
 * @property {HTMLTableSectionElement} section Its row, and its notes'.
 * @property {string[]} healths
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

function view() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {Record<string, string>} changes An empty value takes its part out of the address. */
function change(changes) {
  const parts = Object.entries({ ...Object.fromEntries(view()), ...changes }).filter(([, value]) => value);
  history.replaceState(null, "", `#${new URLSearchParams(parts)}`);
  dispatchEvent(new Event("hashchange"));
}

/**
 * @param {number} distance Negative in the past.
 * @param {Intl.RelativeTimeFormat} words
 */
function relative(distance, words) {
  const length = Math.abs(distance);
  if (length < MINUTE) return distance > 0 ? "in a moment" : "just now";
  /** @type {[number, Intl.RelativeTimeFormatUnit]} */
  const [size, unit] = length < HOUR ? [MINUTE, "minute"] : length < 2 * DAY ? [HOUR, "hour"] : [DAY, "day"];
  return words.format(Math.sign(distance) * Math.round(length / size), unit);
}

const briefly = new Intl.RelativeTimeFormat("en", { style: "narrow" });

/** An old page must not pass for the present, nor a time that has come since it was written for something that happened. */
function tellTimes() {
  const [stamp] = all("#taken", HTMLElement);
  if (!stamp) return;
  const { dataset } = stamp;
  const taken = Number(dataset.at);
  const now = "frozen" in dataset ? taken : Math.max(Date.now(), taken);
  const old = now - taken >= OLD;
  const exact = old || view().has("exact");
  for (const banner of all("#old", HTMLElement)) banner.hidden = !old;
  for (const age of all("#age", HTMLElement)) {
    const text = relative(taken - now, new Intl.RelativeTimeFormat("en"));
    if (age.textContent !== text) age.textContent = text; // A screen reader repeats an alert whenever it is rewritten.
  }
  for (const box of all("#exact", HTMLInputElement)) Object.assign(box, { checked: exact, disabled: old });
  document.body.classList.toggle("exact", exact);
  for (const time of all("time", HTMLTimeElement)) {
    const at = Date.parse(time.dateTime);
    time.title ||= time.textContent ?? "";
    time.textContent = exact || (taken < at && at <= now) ? time.title : relative(at - now || -1, briefly);
  }
}

/**
 * @param {HTMLTableSectionElement} section
 * @returns {Clock}
 */
function readClock(section) {
  const row = section.rows[0];
  const name = [...row.querySelectorAll(".name")].map((part) => part.textContent).join(" ");
  const keys = [...row.cells].map(({ dataset: { key } }, column) => (column === NAME_COLUMN ? name : key ? Number(key) : null));
  return { section, healths: (section.dataset.healths ?? "").split(" "), words: name.toLowerCase(), keys };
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
  const [search, exact] = all("#search, #exact", HTMLInputElement);
  const [toolbar, shown, nothing] = all(".toolbar, #shown, #nothing", HTMLElement);
  const [reset, more] = all("#reset, #more", HTMLButtonElement);
  const tallies = all(".tally", HTMLButtonElement);
  const headers = all("th:has(button)", HTMLTableCellElement);
  const worstFirst = [...table.tBodies].map(readClock);
  /** @param {Element} header */
  const sortName = (header) => header.querySelector("button")?.value ?? "";
  const pressed = () => tallies.map((tally) => tally.value).filter((health) => view().get("health")?.split(",").includes(health));

  function order() {
    const sort = view().get("sort") ?? "";
    const descending = sort.startsWith("-");
    const chosen = headers.find((header) => sortName(header) === sort.replace("-", "")) ?? headers[0];
    for (const header of headers) header.removeAttribute("aria-sort");
    chosen.setAttribute("aria-sort", descending ? "descending" : "ascending");
    return byColumn(chosen.cellIndex, descending ? -1 : 1);
  }

  function show() {
    const text = view().get("q") ?? "";
    const terms = text.toLowerCase().split(/\s+/).filter(Boolean);
    const healths = pressed();
    const limit = view().has("all") ? Infinity : FIRST_ROWS;
    const matching = worstFirst
      .filter((clock) => healths.length === 0 || healths.some((health) => clock.healths.includes(health)))
      .filter((clock) => terms.every((term) => clock.words.includes(term)))
      .sort(order());
    // The head stays in place, or the button that sorts would lose the focus.
    for (const section of [...table.tBodies]) section.remove();
    for (const clock of matching.slice(0, limit)) table.append(clock.section);

    if (search.value !== text) search.value = text;
    for (const tally of tallies) tally.setAttribute("aria-pressed", String(healths.includes(tally.value)));
    const [count, total] = [matching.length, worstFirst.length].map((n) => n.toLocaleString("en"));
    reset.hidden = terms.length + healths.length === 0;
    nothing.hidden = matching.length > 0;
    more.hidden = matching.length <= limit;
    more.textContent = `Show all ${count}`;
    shown.textContent =
      (reset.hidden ? `${total} in all` : `${count} of ${total} match`) + (more.hidden ? "" : `; the first ${limit} are shown`);
  }

  for (const header of headers) {
    header.querySelector("button")?.addEventListener("click", () => {
      change({ sort: (header.getAttribute("aria-sort") === "ascending" ? "-" : "") + sortName(header) });
    });
  }
  for (const tally of tallies) {
    tally.addEventListener("click", () => {
      const others = pressed().filter((health) => health !== tally.value);
      change({ health: (pressed().includes(tally.value) ? others : [...others, tally.value]).join(",") });
    });
  }
  search.addEventListener("input", () => change({ q: search.value }));
  exact.addEventListener("change", () => change({ exact: exact.checked ? "1" : "" }));
  // These two buttons vanish when pressed, so each hands the focus on.
  more.addEventListener("click", () => {
    change({ all: "1" });
    table.tBodies[FIRST_ROWS].querySelector("a")?.focus();
  });
  reset.addEventListener("click", () => {
    change({ q: "", health: "" });
    search.focus();
  });
  // A link to a panel must not replace the view that the address holds.
  for (const link of all(".contents a", HTMLAnchorElement)) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      document.querySelector(link.hash)?.scrollIntoView();
    });
  }
  addEventListener("hashchange", show);
  toolbar.hidden = false;
  show();
}

document.addEventListener("keydown", (event) => {
  const [search] = all("#search", HTMLInputElement);
  if (!search || event.key !== "/" || event.target instanceof HTMLInputElement && event.target.type !== "checkbox") return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  search.focus();
});

// While this class is set, the browser lays out only the first rows of those that it has read.
document.documentElement.classList.add("loading");
document.addEventListener("DOMContentLoaded", () => {
  document.documentElement.classList.remove("loading");
  all("#clocks", HTMLTableElement).forEach(enliven);
  tellTimes();
  addEventListener("hashchange", tellTimes);
  document.addEventListener("visibilitychange", tellTimes);
  setInterval(tellTimes, MINUTE);
});
