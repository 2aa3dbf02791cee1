// Keeping the page current. The server writes all HTML; this only puts it in place.
//
// data-live: a part of the page, replaced when the page now differs there. data-found: one that a search changes.
// data-src: loaded apart from the page, and again each time with data-live-src. data-pane: a row's detail.
"use strict";

const REFRESH_MS = 10_000;
const TYPING_MS = 60;
const SETTLED_MS = 200;
const pane = one("#pane");
const shownHtml = new WeakMap();
const turns = new Map();
let isWriting = false;

async function ask(address, { body, isPart = true } = {}) {
  const headers = isPart ? { "X-Part": "1" } : {};
  const options = { method: body === undefined ? "GET" : "POST", body, headers };
  const response = await fetch(address, options).catch(() => {
    throw { message: "The server does not answer.", hint: "Is `moorings ui` still running?" };
  });
  if (response.ok) return response.text();
  throw await response.json().then((answer) => answer.error, () => ({ message: response.statusText }));
}

const wording = (error) => [error.message, error.hint].filter(Boolean).join(" ");

function failureHtml(error) {
  const notice = Object.assign(document.createElement("p"), { className: "notice warning" });
  notice.textContent = wording(error);
  return notice.outerHTML;
}

// Gives a test of whether this is still the latest request of its kind.
function takeTurn(kind) {
  const turn = Symbol();
  turns.set(kind, turn);
  return () => turns.get(kind) === turn;
}

function put(region, html) {
  if (shownHtml.get(region) === html) return false;
  const items = all("[data-item]");
  const before = currentItem();
  const hadFocus = region.contains(document.activeElement);
  shownHtml.set(region, html);
  region.innerHTML = html;
  if (before && !before.isConnected) {
    const now = all("[data-item]");
    const same = now.find((item) => item.dataset.item === before.dataset.item);
    const next = same ?? now[Math.min(items.indexOf(before), now.length - 1)];
    next?.classList.add("current");
    if (hadFocus) next?.focus({ preventScroll: true });
  }
  return true;
}

// One request at a time for each region: they can be slow, and only the last answer counts.
async function load(region) {
  region.isWanted = true;
  if (region.isLoading) return;
  region.isLoading = true;
  let html;
  while (region.isWanted) {
    region.isWanted = false;
    html = await ask(region.dataset.src).catch(failureHtml);
  }
  region.isLoading = false;
  if (!region.dataset.src || !put(region, html)) return;
  if (region.id === "plan") startPlan();
  if (region.id === "pairs") showPane();
}

async function showPane() {
  if (!pane) return;
  const row = currentItem();
  if (!row && one(".row")) return select(one(".row"));
  const isLatest = takeTurn("pane");
  const isOther = pane.dataset.of !== row?.dataset.item;
  if (isOther) pane.inert = true; // keys must not act on the note that is on its way out
  let html = "";
  if (row?.dataset.pane) html = await ask(row.dataset.pane).catch(failureHtml);
  else if (row) html = row.nextElementSibling.innerHTML;
  else one(".split").classList.remove("opened");
  if (!isLatest()) return;
  put(pane, html);
  if (isOther) pane.scrollTop = 0;
  pane.dataset.of = row?.dataset.item;
  pane.inert = false;
}

async function swap(selector, isPart) {
  const isLatest = takeTurn(selector);
  const address = location.href;
  const page = new DOMParser().parseFromString(await ask(address, { isPart }), "text/html");
  if (!isLatest() || address !== location.href) return false;
  for (const region of all(selector)) put(region, page.getElementById(region.id).innerHTML);
  return true;
}

async function refresh() {
  await swap("[data-live]", false);
  all("[data-live-src]").forEach(load);
  await showPane();
}

function refreshQuietly() {
  const isBusy = isWriting || one("dialog[open]") || document.activeElement.matches("select");
  if (!document.hidden && !isBusy) refresh().catch(() => {}); // the next action reports a stopped server
}

// The address says what is listed, so a reload or a bookmark gives the same list.
async function showFound() {
  if (!(await swap("[data-found]", true)) || !pane) return;
  one("#list").scrollTop = 0;
  currentItem()?.classList.remove("current");
  showPane();
  one("#filters").dataset.src = `/filters${location.search}`;
  soon("filters", () => load(one("#filters")), SETTLED_MS);
}

function goTo(address, how) {
  history[how](null, "", address);
  showFound().catch((error) => tell(wording(error)));
}

function withSearch(href) {
  const address = new URL(href);
  for (const { name, value } of all("[data-search]")) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  return address;
}

function search() {
  const address = withSearch(location.href);
  address.searchParams.delete("offset");
  goTo(address, "replaceState");
}

function soon(kind, action, delay = TYPING_MS) {
  const isLatest = takeTurn(kind);
  setTimeout(() => isLatest() && action(), delay);
}

for (const type of ["input", "compositionend"]) {
  on(type, "[data-search]", (_, event) => {
    if (!event.isComposing) soon("typing", search);
  });
}

on("click", ".row", (row, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  select(row);
  one(".split").classList.add("opened");
  if (!event.detail) pane.focus(); // opened by key: the arrows now scroll it, and Tab reaches its links
});

on("click", "[data-filter]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  one(".split").classList.remove("filtering");
  goTo(withSearch(link.href), "pushState");
});
addEventListener("popstate", () => location.reload());

on("click", ".back", () => {
  if (!pane) return history.back();
  one(".split").classList.remove("opened");
  currentItem()?.focus();
});

on("click", "#show-filters", () => one(".split").classList.toggle("filtering"));
on("click", "#show-help", () => one("#help").showModal());
on("click", "#help", (help) => help.close());
on("change", "[data-go]", (choice) => location.assign(choice.value));
document.addEventListener("selected", showPane);
document.addEventListener(
  "toggle",
  async ({ target }) => {
    if (!target.open) return;
    await Promise.all(all(":scope > [data-src]", target).map(load));
    target.scrollIntoView({ block: "nearest" });
  },
  true,
);

addEventListener("focus", refreshQuietly);
setInterval(refreshQuietly, REFRESH_MS);
for (const region of all("[data-live]")) shownHtml.set(region, region.innerHTML);
all("[data-src]:not(details *)").forEach(load);
showPane();
for (const sheet of all("body > :is(.page, .detail)")) {
  sheet.tabIndex = -1;
  sheet.focus(); // so that the arrows scroll it
}
