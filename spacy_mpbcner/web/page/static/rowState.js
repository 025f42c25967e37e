// The open document's rows. The server makes each edit, and steps wait for their turn.

import { toast } from "./dom.js";
import { t } from "./language.js";
import { api, changed, refresh, store } from "./store.js";

export const rows = {
  /** Undefined until the first answer, and null when no document is left to check. */
  open: undefined,
  /** The cell that the keys act on: a row of the open document, and a column's id. */
  row: 0,
  column: 0,
  shelf: "all",
  /** Where the table's page begins. With null it follows the open document. */
  skip: null,
  /** A step that was not saved, with the `task` that tries it again. */
  failure: null,
  /** The steps that undo takes, and those that redo does. */
  history: [],
  future: [],
};
// The versions that this tab made, so that its undo cannot take back another tab's work.
const versions = new Map();
let queue = Promise.resolve(),
  pending = 0;

export const columns = () => store.overview.rows?.columns ?? [];
export const activeCell = () => rows.open?.rows[rows.row]?.[rows.column];
export const isChecked = ({ state }) => state === "confirmed" || state === "own";
export const isSaving = () => pending > 0;
export const settled = () => queue;

/** After a failure nothing else is done, until the user has tried it again or let it go. */
export function inTurn(task) {
  pending++;
  queue = queue.then(async () => {
    try {
      if (!rows.failure) await task();
    } catch (error) {
      if (error.isUnsaved) rows.failure = { message: error.message, task };
      else toast(error.message);
    }
    pending--;
    changed();
  });
  return queue;
}

/** A step that waited while the next document came was not meant for that one. */
export function onOpen(task) {
  const id = rows.open?.id;
  return inTurn(() => id && rows.open?.id === id && task());
}

export function settleFailure(triesAgain) {
  const { task } = rows.failure;
  rows.failure = null;
  inTurn(triesAgain ? task : reload);
}

function take(open) {
  const known = versions.get(open?.id);
  if (open && known !== (open.before ?? known))
    for (const name of ["history", "future"])
      rows[name] = rows[name].filter((step) => step.id !== open.id);
  versions.set(open?.id, open?.version);
  rows.open = open;
  rows.row = Math.min(rows.row, (open?.rows.length ?? 1) - 1);
  if (!columns().some(({ id }) => id === rows.column)) rows.column = columns()[0]?.id;
}

/** `which` has an `id`, or says after which document, and on which shelf, to look. */
export async function load(which) {
  const open = await api("POST", "rows/open", which).catch((error) => {
    if (error.code !== "rows_gone") throw error;
    return api("POST", "rows/open", {});
  });
  const isOther = open?.id !== rows.open?.id;
  take(open);
  if (isOther) {
    rows.skip = null;
    toStart();
  }
}

export async function reload() {
  const wasComing = rows.open?.is_coming;
  await load({ id: rows.open?.id });
  if (wasComing && !rows.open?.is_coming && !activeCell()?.amber) toStart();
}

/** The first amber cell, or else the first with evidence. */
export function toStart() {
  const first = columns().find(({ id }) => rows.open?.rows[0][id]?.quote) ?? columns()[0];
  Object.assign(rows, { row: 0, column: columns()[0]?.id });
  if (!toAmber()) rows.column = first?.id;
}

/** Go to the document's next amber cell, from this one on. Say whether there is one. */
export function toAmber({ skipsOwn = false, wraps = true } = {}) {
  const places = (rows.open?.rows ?? []).flatMap((cells, row) =>
    columns().map(({ id }) => ({ row, column: id, amber: cells[id]?.amber })),
  );
  const at = places.findIndex(({ row, column }) => row === rows.row && column === rows.column);
  const next = [...places.slice(at + Number(skipsOwn)), ...(wraps ? places : [])].find(
    ({ amber }) => amber,
  );
  if (next) Object.assign(rows, { row: next.row, column: next.column });
  return Boolean(next);
}

/** Say whether it was made. If the rows had changed elsewhere, show them as they are now. */
async function send(step) {
  const { id, version, columns: columnsSeen } = rows.open;
  try {
    const { row, column } = rows;
    take(await api("PATCH", `rows/${id}`, { version, columns: columnsSeen, row, column, ...step }));
    return true;
  } catch (error) {
    if (!/^(rows|cell)_/.test(error.code)) throw Object.assign(error, { isUnsaved: true });
    toast(step.text ? t("rows.notTyped", error.message, step.text) : error.message);
    await refresh();
    await reload();
    return false;
  } finally {
    refresh();
  }
}

const here = () => ({
  id: rows.open.id,
  version: rows.open.version,
  row: rows.row,
  column: rows.column,
});

export async function edit(step) {
  const back = here(),
    isMade = await send(step);
  if (isMade) Object.assign(rows, { history: [...rows.history, back], future: [] });
  return isMade;
}

/** Take the last step of `from`, and leave the way back in `to`. */
const retrace = (from, to) =>
  inTurn(async () => {
    const step = rows[from].at(-1);
    if (!step) return;
    if (rows.open?.id !== step.id) await load({ id: step.id });
    if (rows.open?.id !== step.id || rows[from].at(-1) !== step) {
      rows[from] = rows[from].filter(({ id }) => id !== step.id);
      return toast(t("rows.cannotUndo"));
    }
    const back = { ...step, version: rows.open.version };
    if (!(await send({ action: "restore", which: step.version }))) return;
    rows[from].pop();
    rows[to].push(back);
    Object.assign(rows, { row: step.row, column: step.column });
    take(rows.open);
  });

export const undo = () => retrace("history", "future");
export const redo = () => retrace("future", "history");
