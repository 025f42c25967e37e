// What the keys and buttons of the table do.

import { toast } from "./dom.js";
import { t } from "./language.js";
import { selectedText, unselectText } from "./rowDocument.js";
import {
  activeCell,
  columns,
  edit,
  inTurn,
  isChecked,
  load,
  onOpen,
  rows,
  toAmber,
  toStart,
} from "./rowState.js";
import { store } from "./store.js";

const correct = (step) => onOpen(async () => (await edit(step)) && toAmber());

export const pickRival = (which) =>
  onOpen(async () => {
    if (activeCell()?.rivals[which] && (await edit({ action: "pick", which }))) toAmber();
  });
export const typeIn = (typed) => correct({ action: "type", ...typed });
export const emptyCell = () =>
  onOpen(async () => {
    const { text, amber } = activeCell() ?? {};
    if ((text || amber) && (await edit({ action: "type", text: "" }))) toAmber();
  });
export const removeRow = () => correct({ action: "remove_row" });
export const reset = () => correct({ action: "reset" });

export const addRow = () =>
  onOpen(async () => {
    if (!(await edit({ action: "add_row" }))) return;
    Object.assign(rows, { row: rows.row + 1, column: columns()[0].id });
    toAmber({ wraps: false });
  });

const next = () =>
  load({ after: rows.open?.id, shelf: rows.shelf === "amber" ? "amber" : "unchecked" });

async function confirmOpen() {
  const { running, rows: table } = store.overview;
  // Its empty cells would be confirmed unseen, a moment before the model fills them in.
  if (rows.open.is_coming && running.learner && !table.model.problem) return toast(t("rows.wait"));
  if (isChecked(rows.open) || (await edit({ action: "confirm" }))) await next();
}

export const confirm = () => onOpen(confirmOpen);
export const skip = () => onOpen(next);

/** The one key: accept this amber cell and go to the next, or else confirm the document. */
export function goOn() {
  const span = selectedText();
  unselectText();
  if (span) return correct({ action: "select", ...span });
  onOpen(async () => {
    if (!activeCell()?.amber) return toAmber() || confirmOpen();
    if (await edit({ action: "accept" })) toAmber();
  });
}

/** It accepts nothing, and goes on into other documents. */
export const nextAmber = () =>
  inTurn(async () => {
    if (toAmber({ skipsOwn: true, wraps: false })) return;
    if (!store.overview.rows.amber) return toast(t("rows.noAmber"));
    await load({ after: rows.open?.id, shelf: "amber" });
    toStart();
  });

export const goTo = (id, row, column) =>
  inTurn(async () => {
    if (rows.open?.id !== id) await load({ id });
    if (column && rows.open?.rows[row]) Object.assign(rows, { row, column });
  });

export const moveAcross = (by) =>
  onOpen(() => {
    const ids = columns().map(({ id }) => id);
    rows.column = ids[ids.indexOf(rows.column) + by] ?? rows.column;
  });

export const moveDown = (by) =>
  onOpen(async () => {
    const { open, row, column, shelf } = rows;
    if (open.rows[row + by]) return Object.assign(rows, { row: row + by });
    await load({ after: open.id, shelf, backwards: by < 0 });
    Object.assign(rows, { row: by < 0 && rows.open ? rows.open.rows.length - 1 : 0, column });
  });
