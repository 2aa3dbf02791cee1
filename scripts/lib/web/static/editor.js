// The editor. Saving names the hash of the file that was opened, so the server refuses if it changed since.
"use strict";

const dialog = one("#editor");
let draft = null;

const valuesOf = (form) => Object.fromEntries(new FormData(form));
const listed = (text, separator) => text.split(separator).map((part) => part.trim()).filter(Boolean);
const part = (name) => one(`[data-part=${name}]`, dialog);

function changedFields() {
  return Object.entries(valuesOf(draft.form)).filter(([name, value]) => value !== draft.opened[name]);
}

async function fetchForm(address) {
  return one("form", new DOMParser().parseFromString(await ask(address), "text/html"));
}

async function openEditor(address) {
  const form = await fetchForm(address);
  dialog.replaceChildren(form);
  draft = { address, form, opened: valuesOf(form), record: JSON.parse(form.dataset.record) };
  dialog.showModal();
  form.elements.body.focus();
}

function warn(text, canForce = false) {
  one("span", part("message")).textContent = text;
  one("button", part("message")).hidden = !canForce;
  part("message").hidden = !text;
}

function closeEditor() {
  draft = null;
  dialog.close();
}

function leaveEditor() {
  if (draft.isWarned || !changedFields().length) return closeEditor();
  draft.isWarned = true;
  warn("Your changes are not saved. Close again to discard them.");
}

// An edit sends only the fields that were touched, so it leaves the rest of the file as it is.
function requestBody() {
  const isEdit = draft.form.dataset.mode === "edit";
  const filled = Object.entries(valuesOf(draft.form)).filter(([name, value]) => value || name === "body");
  const { tags, anchors, importance, ...body } = Object.fromEntries(isEdit ? changedFields() : filled);
  if (tags !== undefined) body.tags = listed(tags, /[,，]/);
  if (body.due === "") body.due = null;
  if (importance && (isEdit || importance !== "3")) body.importance = Number(importance);
  const [was, now] = [draft.opened.anchors, anchors].map((text) => listed(text ?? "", "\n"));
  if (!isEdit) return { ...body, anchors: now, from: draft.record ? [draft.record] : undefined };
  if (anchors !== undefined) {
    body.add_anchors = now.filter((target) => !was.includes(target));
    body.drop_anchors = was.filter((target) => !now.includes(target));
  }
  return { op: "edit", ...draft.record, ...body };
}

async function saveDraft(more = {}) {
  if (draft.theirs) return part("conflict").focus();
  if (!draft.form.reportValidity()) return;
  warn("");
  draft.more = more;
  try {
    const answer = await post(draft.form.dataset.to, { ...requestBody(), ...more });
    if (answer.status === "held") return warn(`A note says this already: “${answer.title}”`, true);
    closeEditor();
    announce(answer, answer.collection === "inbox" ? "Saved in the inbox, since its type is unclear." : "Saved.");
  } catch (error) {
    if (error.code !== "conflict") throw error;
    await showConflict();
  }
}

async function showConflict() {
  const form = await fetchForm(draft.address);
  const values = valuesOf(form);
  const record = JSON.parse(form.dataset.record);
  const isOtherCode = form.dataset.diffHash !== draft.form.dataset.diffHash;
  if (isOtherCode) {
    draft.form.dataset.diffHash = form.dataset.diffHash;
    part("causes").replaceWith(one("[data-part=causes]", form));
    draft.more = {};
  }
  if (record.hash === draft.record.hash) return warn("The code changed again. Read the new diff, then save.");
  draft.theirs = { values, record };
  const fields = Object.entries(values).filter(([name, value]) => name !== "body" && value !== draft.opened[name]);
  const lines = fields.map(([name, value]) => `${name}: ${value}\n`).join("");
  one("pre", part("conflict")).textContent = lines + (lines && "\n") + values.body;
  part("archived").hidden = !("archived" in form.dataset);
  part("conflict").hidden = false;
  part("conflict").focus();
}

// From here on the edit is of their version: fields that were not touched take their values.
function adoptTheirs() {
  const { values, record } = draft.theirs;
  for (const [name, value] of Object.entries(valuesOf(draft.form))) {
    if (value === draft.opened[name]) draft.form.elements[name].value = draft.opened[name] = values[name] ?? value;
    else draft.opened[name] = values[name] ?? draft.opened[name];
  }
  Object.assign(draft, { record, theirs: null });
  part("conflict").hidden = true;
}

const editorActions = {
  save: () => saveDraft(),
  confirm: () => saveDraft({ confirm: true, diff_hash: draft.form.dataset.diffHash || undefined }),
  force: () => saveDraft({ force: true }),
  mine: () => (adoptTheirs(), saveDraft(draft.more)),
  both() {
    const { body } = draft.form.elements;
    const isContested = ![body.value, draft.theirs.values.body].includes(draft.opened.body);
    if (isContested) body.value = `${draft.theirs.values.body}\n\n${body.value}`;
    adoptTheirs();
    body.focus();
    return preview();
  },
  async theirs() {
    const fields = changedFields().filter(([name]) => name !== "body").map((pair) => pair.join(": "));
    const body = [draft.form.elements.body.value, ...fields].join("\n\n");
    const answer = await post(draft.form.dataset.inbox, { body });
    closeEditor();
    announce(answer, "Your text is in the inbox.");
  },
};

function act(name) {
  if (name === "close") return leaveEditor();
  change(() => editorActions[name]().catch((error) => warn(wording(error))));
}

async function preview() {
  if (!draft) return;
  const isLatest = takeTurn("preview");
  const body = JSON.stringify({ body: draft.form.elements.body.value });
  const html = await ask(draft.form.dataset.preview, { body }).catch(failureHtml);
  if (isLatest()) part("preview").innerHTML = html;
}

on("click", "[data-editor]", (button) => {
  if (!isWriting) openEditor(button.dataset.editor).catch((error) => tell(wording(error)));
});
on("click", "[data-do]", (button) => act(button.dataset.do));
on("submit", ".editor", (_, event) => event.preventDefault());
on("input", ".editor", () => {
  if (draft.isWarned) warn("");
  draft.isWarned = false;
  soon("typing", preview);
});

addEventListener("keydown", (event) => {
  if (!draft || event.isComposing) return;
  const withControl = { s: "save", S: "save", Enter: one("[data-do=confirm]", dialog) ? "confirm" : "save" };
  const name = event.ctrlKey || event.metaKey ? withControl[event.key] : event.key === "Escape" && "close";
  if (!name) return;
  event.preventDefault();
  if (!event.repeat) act(name);
});
dialog.addEventListener("cancel", (event) => event.preventDefault());
addEventListener("beforeunload", (event) => {
  if (draft && changedFields().length) event.preventDefault();
});
