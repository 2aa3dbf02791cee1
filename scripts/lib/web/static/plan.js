// Deciding on a plan's proposals, and exporting the plan with those decisions.
"use strict";

let hasUnsavedDecisions = false;

function decidedPlan() {
  const plan = JSON.parse(one("[data-plan]").dataset.plan);
  all(".proposal").forEach((card, place) => {
    const feedback = one("textarea", card).value.trim();
    Object.assign(plan.proposals[place], { decision: card.dataset.decision, feedback: feedback || undefined });
  });
  return plan;
}

function tally(remark = "") {
  const labels = { accept: "accepted", reject: "rejected", feedback: "with feedback", pending: "undecided" };
  const counts = Object.entries(labels).map(([name, label]) => [all(`[data-decision=${name}]`).length, label]);
  const text = counts.filter(([count]) => count).map((pair) => pair.join(" "));
  one(".tally").textContent = [...text, remark].filter(Boolean).join(" · ");
}

function startPlan() {
  hasUnsavedDecisions = false;
  if (!one("[data-plan]")) return;
  tally();
  select(one(".proposal"));
}

on("click", "[data-decide]", (button) => {
  const card = button.closest(".proposal");
  select(card);
  card.dataset.decision = button.dataset.decide;
  for (const choice of all("[data-decide]", card)) choice.setAttribute("aria-pressed", choice === button);
  hasUnsavedDecisions = true;
  tally();
  if (button.dataset.decide === "feedback") one("textarea", card).focus();
  else if (document.activeElement !== button) move(1); // by key, go on to the next
});

on("input", ".proposal textarea", () => (hasUnsavedDecisions = true));

on("click", "[data-plan-do]", async (button) => {
  const plan = decidedPlan();
  const text = JSON.stringify(plan, null, 2) + "\n";
  if (button.dataset.planDo === "copy") {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      return tally("the browser refused to copy; export it instead");
    }
    tally("copied");
  } else {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    link.download = `${plan.kind ?? "moorings"}-plan.json`;
    link.click();
    tally(`saved as ${link.download}`);
  }
  hasUnsavedDecisions = false;
});

addEventListener("beforeunload", (event) => {
  if (hasUnsavedDecisions) event.preventDefault();
});

startPlan();
