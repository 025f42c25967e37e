// The open passage. An edit shows at once, and nothing moves on until the server has saved it.

import { api, changed, refresh, store, typeOf } from "./store.js";

export const editor = {
  /** Undefined until the first answer, and null when none is left. */
  passage: undefined,
  /** The key of the mark that the tools act on. */
  active: null,
  failure: null,
  isUnsaved: false,
  history: [],
  visited: [],
  /** The rest of the list that the user is working through. */
  list: [],
};
// The versions that this tab saved, so that its undo cannot overwrite another tab's work.
const versions = new Map();
let queue = Promise.resolve(),
  moves = 0;

export const canEdit = () => Boolean(editor.passage) && !moves;

function inTurn(task, isMove = false) {
  moves += Number(isMove);
  queue = queue.then(async () => {
    try {
      await task();
      editor.failure = null;
    } catch (error) {
      editor.failure = { message: error.message, code: error.code, lost: error.lost, task };
    }
    moves -= Number(isMove);
    changed();
  });
  return queue;
}

async function send({ id, version, state, spans }, checked = []) {
  try {
    const saved = await api("PUT", `passages/${id}`, { version, state, spans, checked });
    versions.set(id, saved.version);
    if (editor.passage?.id === id) editor.passage.version = saved.version;
    refresh();
  } catch (error) {
    throw Object.assign(error, { lost: id });
  }
}

async function flush() {
  while (editor.isUnsaved) {
    const sent = editor.passage.spans;
    await send(editor.passage);
    editor.isUnsaved = editor.passage.spans !== sent;
  }
}

async function load(id) {
  const passage = await api("POST", "open", { id }).catch((error) => {
    if (error.code !== "no_passage") throw error;
    return api("POST", "open", {});
  });
  Object.assign(editor, { passage, active: null });
  history.replaceState(null, "", passage ? `#${passage.id}` : location.pathname);
}

const snapshot = ({ id, state, spans }) => ({ id, state, spans });

export function edit(spans, active = null, rule = null) {
  if (!canEdit()) return;
  editor.history.push({ ...snapshot(editor.passage), rule });
  Object.assign(editor.passage, { spans, waiting: false });
  Object.assign(editor, { active, isUnsaved: true });
  changed();
  inTurn(flush);
}

export function open(id, list = []) {
  return inTurn(async () => {
    await flush();
    const from = editor.passage?.id;
    await load(id);
    if (from) editor.visited.push(from);
    editor.list = list;
  }, true);
}

export function goBack() {
  if (moves || !editor.visited.length) return;
  inTurn(async () => {
    await flush();
    await load(editor.visited.at(-1));
    editor.visited.pop();
  }, true);
}

/** Confirm or skip, and go on. Skipping leaves a confirmed passage confirmed. */
export function finish(isConfirmed) {
  if (!canEdit()) return;
  const { passage } = editor,
    checked = store.overview.types.map((type) => type.id);
  inTurn(async () => {
    await flush();
    const state = isConfirmed || passage.state === "confirmed" ? "confirmed" : "skipped";
    const spans = passage.spans.map((span) => ({ ...span, guess: span.guess && !isConfirmed }));
    await send({ ...passage, state, spans }, isConfirmed ? checked : []);
    editor.history.push(snapshot(passage));
    Object.assign(passage, { state, spans });
    await load(editor.list[0] ?? null);
    editor.list.shift();
    editor.visited.push(passage.id);
  }, true);
}

export function undo() {
  if (moves || !editor.history.length) return;
  inTurn(async () => {
    await flush();
    const last = editor.history.at(-1);
    await send({ ...last, version: versions.get(last.id) });
    if (last.rule) await api("DELETE", `rules/${last.rule}`);
    await load(last.id);
    editor.history.pop();
    if (editor.visited.at(-1) === last.id) editor.visited.pop();
  }, true);
}

/** Take in guesses or types that came after the passage was opened. */
export function reload() {
  if (editor.failure || moves) return;
  return inTurn(async () => {
    await flush();
    const old = editor.passage,
      fresh = await api("POST", "open", { id: old?.id }).catch(() => old);
    if (!editor.isUnsaved && !moves) editor.passage = fresh;
  });
}

export const retry = () => inTurn(editor.failure.task, true);

export function settleConflict(keepsOurs) {
  const { lost, task } = editor.failure,
    { passage } = editor;
  inTurn(async () => {
    if (!keepsOurs) {
      Object.assign(editor, { isUnsaved: false, history: [] });
      return load(lost);
    }
    const { version } = await api("POST", "open", { id: lost });
    versions.set(lost, version);
    await refresh();
    if (passage?.id === lost) {
      Object.assign(passage, { version, spans: passage.spans.filter((span) => typeOf(span.type)) });
    }
    await task();
  }, true);
}
