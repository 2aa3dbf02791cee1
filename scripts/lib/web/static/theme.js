// Runs before the page is drawn, so that a chosen theme does not flash.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";

addEventListener("click", (event) => {
  if (event.target.id !== "theme") return;
  const root = document.documentElement;
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = root.dataset.theme ? "" : { dark: "light", light: "dark" }[usual];
  localStorage.setItem("theme", root.dataset.theme);
});
