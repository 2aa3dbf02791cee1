// The keyboard. An element with data-key is clicked by that key, and j and k move among those with data-item.
"use strict";

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const currentItem = () => one("[data-item].current");
const isUsable = (element) => element.getClientRects().length > 0 && !element.closest("[inert]");

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

function select(item) {
  if (item === currentItem()) return;
  currentItem()?.classList.remove("current");
  item?.classList.add("current");
  document.dispatchEvent(new Event("selected"));
}

function move(step) {
  const items = all("[data-item]");
  const item = items[items.indexOf(currentItem()) + step];
  if (!item) return;
  select(item);
  item.focus({ preventScroll: true });
  item.scrollIntoView({ block: item.matches(".proposal") ? "start" : "nearest" });
}

function press(event) {
  const target = all("[data-key]").find((element) => {
    const item = element.closest("[data-item]");
    return element.dataset.key === event.key && isUsable(element) && (!item || item === currentItem());
  });
  if (!target) return;
  event.preventDefault();
  if (target.matches("input")) target.select(), target.focus();
  else target.click();
}

addEventListener("keydown", (event) => {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || one("dialog[open]")) return;
  const { key, target } = event;
  if (target.matches("input, textarea, select")) {
    const leaves = key === "Escape" || (target.type === "search" && ["ArrowDown", "Enter"].includes(key));
    if (!leaves) return;
    event.preventDefault();
    target.blur();
    currentItem()?.focus({ preventScroll: true });
  } else if (key === "j" || key === "k" || (target.matches(".row") && /^Arrow(Down|Up)$/.test(key))) {
    event.preventDefault();
    move(key === "j" || key === "ArrowDown" ? 1 : -1);
  } else if (key === "Enter" && target === document.body && one(".row.current")) {
    currentItem().click();
  } else if (!event.repeat && !(key === "Enter" && target.matches("a, button, summary"))) {
    press(event); // a key that is held down must not settle a whole queue
  }
});

on("focusin", "[data-item]", select);
