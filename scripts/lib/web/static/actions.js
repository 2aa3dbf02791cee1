// Making changes, saying what happened, and taking them back.
"use strict";

const TOAST_MS = 8000;
const toast = one("#toast");
// Only what this tab did is undone by the key: the project's last change may be an agent's.
const undoable = () => JSON.parse(sessionStorage.getItem("changes") ?? "[]");
const keepUndoable = (changes) => sessionStorage.setItem("changes", JSON.stringify(changes));

function tell(text, canUndo = false) {
  const isLatest = takeTurn("toast");
  one("span", toast).textContent = text;
  one("#undo").hidden = !canUndo;
  toast.hidden = false;
  setTimeout(() => isLatest() && (toast.hidden = true), TOAST_MS);
}

const post = async (address, body) => JSON.parse(await ask(address, { body: JSON.stringify(body) }));

function announce(answer, done) {
  if (answer.change) keepUndoable([...undoable(), { change: answer.change, done, at: toast.dataset.undo }]);
  const masked = answer.masked.length ? ` A secret was masked (${answer.masked.join(", ")}).` : "";
  tell((answer.change ? done : "Nothing changed.") + masked, Boolean(answer.change));
}

// One change at a time, and none until the page shows the outcome of the last.
async function change(action) {
  if (isWriting) return;
  isWriting = true;
  document.body.setAttribute("aria-busy", true);
  try {
    await action();
  } catch (error) {
    const isOvertaken = error.code === "conflict" && error.message.includes("plan was made");
    tell(isOvertaken ? "That changed meanwhile, so nothing was done. Look at it again." : wording(error));
  }
  await refresh().catch(() => {}); // the failure has been told, or the next action tells it
  isWriting = false;
  document.body.removeAttribute("aria-busy");
}

function undo() {
  const changes = undoable();
  const last = changes.at(-1);
  if (!last) return tell("You have changed nothing here. History has the other changes.");
  change(async () => {
    keepUndoable(changes.slice(0, -1));
    await post(last.at, { change: last.change });
    tell(`Undone. ${last.done}`);
    if (one("#plan")?.dataset.src && !hasUnsavedDecisions) load(one("#plan"));
  });
}

// Finding the pairs again takes a while, and a settled one must not linger until then.
function dropPair(row) {
  const rows = all(".row");
  const next = rows[rows.indexOf(row) + 1] ?? rows[rows.indexOf(row) - 1];
  shownHtml.delete(one("#pairs"));
  row.remove();
  select(next);
}

on("click", "[data-post]", (button) =>
  change(async () => {
    const row = currentItem();
    announce(await post(button.dataset.post, JSON.parse(button.dataset.body)), button.dataset.done);
    if (row?.matches("[data-inline]") && row.isConnected) dropPair(row);
  }),
);

on("click", "#apply", (button) =>
  change(async () => {
    const plan = decidedPlan();
    const answer = await post(button.dataset.to, plan);
    announce(answer, `Applied ${answer.applied.length} of ${plan.proposals.length} proposals.`);
    // What was not accepted stays, with its feedback, to be handed to the agent.
    all("[data-decision=accept]").forEach((card) => card.remove());
    plan.proposals = plan.proposals.filter((proposal) => proposal.decision !== "accept");
    one("[data-plan]").dataset.plan = JSON.stringify(plan);
    shownHtml.delete(one("#plan"));
    startPlan();
    hasUnsavedDecisions = plan.proposals.some((proposal) => proposal.feedback);
    if (plan.proposals.length) return;
    if (one("#plan").dataset.src) await load(one("#plan"));
    else tally("all applied");
  }),
);

on("change", "#plan-file", async (input) => {
  try {
    const html = await ask(input.dataset.to, { body: input.files[0] });
    delete one("#plan").dataset.src;
    one(".tabs [aria-current]")?.removeAttribute("aria-current");
    put(one("#plan"), html);
    startPlan();
  } catch (error) {
    tell(wording(error));
  }
  input.value = "";
  input.blur();
});

on("click", "#undo", undo);
addEventListener("keydown", (event) => {
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  if (event.key === "u" && isPlain && !event.target.closest("input, textarea, select, dialog")) undo();
});
