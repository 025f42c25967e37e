// The open passage. An edit shows at once, and nothing moves on until the server has saved it.

import { api, changed, refresh, store, typeOf } from "./store.js";

export const editor = {
  /** Undefined until the first answer, and null when none is left. */
  passage: undefined,
  /** The key of the mark that the tools act on. */
  active: null,
  failure: null,
  isUnsaved: false,
  /** The steps that undo takes, and those that redo does. */
  history: [],
  future: [],
  visited: [],
  /** The rest of the list that the user is working through. */
  list: [],
  /** A result that the user came for: its `passage`, and its offsets in the document. */
  found: null,
};
// The versions that this tab saved, so that its undo cannot overwrite another tab's work.
const versions = new Map();
let queue = Promise.resolve(),
  moves = 0;

export const whenIdle = () => queue;
export const canEdit = () => Boolean(editor.passage) && !moves;

function inTurn(task, isMove = false) {
  moves += Number(isMove);
  queue = queue.then(async () => {
    try {
      await task();
      editor.failure = null;
    } catch (error) {
      editor.failure = { message: error.message, code: error.code, ...error.about, task };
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
    const theirs =
      error.code === "conflict" && (await api("POST", "open", { id }).catch(() => null));
    throw Object.assign(error, { about: { lost: id, ours: { state, spans }, theirs } });
  }
}

async function flush() {
  while (editor.isUnsaved) {
    const sent = editor.passage.spans;
    await send(editor.passage);
    editor.isUnsaved = editor.passage.spans !== sent;
  }
}

export function forgetSteps() {
  Object.assign(editor, { history: [], future: [] });
}

const stepsIn = (id) => [...editor.history, ...editor.future].filter((step) => step.id === id);

/** Steps from before another tab's save keep their version, so that taking one is a conflict. */
function take(passage) {
  if (passage && versions.get(passage.id) !== passage.version) {
    for (const step of stepsIn(passage.id)) step.version ??= versions.get(passage.id);
    versions.set(passage.id, passage.version);
  }
  editor.passage = passage;
}

const openOrNext = (id) =>
  api("POST", "open", { id }).catch((error) => {
    if (error.code !== "no_passage") throw error;
    return api("POST", "open", {});
  });

async function load(id) {
  const passage = await openOrNext(id);
  take(passage);
  editor.active = null;
  if (editor.found?.passage !== passage?.id) editor.found = null;
  history.replaceState(null, "", passage ? `#${passage.id}` : location.pathname);
}

const snapshot = ({ id, state, spans, unchecked }) => ({ id, state, spans, unchecked });

function remember(passage, rule = null) {
  editor.history.push({ ...snapshot(passage), rule });
  editor.future = [];
}

/** `rule` is the one that stood before, if the edit comes with a new one. */
export function edit(spans, active = null, rule = null) {
  if (!canEdit()) return;
  remember(editor.passage, rule);
  Object.assign(editor.passage, { spans, waiting: false });
  Object.assign(editor, { active, isUnsaved: true, found: null });
  changed();
  return inTurn(flush);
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
    remember(passage);
    Object.assign(passage, { state, spans });
    await load(editor.list[0] ?? null);
    editor.list.shift();
    editor.visited.push(passage.id);
  }, true);
}

/** Take the last step of `from`, and leave the way back in `to`. */
function retrace(from, to) {
  if (moves || !from.length) return;
  let back;
  inTurn(async () => {
    await flush();
    const step = from.at(-1),
      { id, state, unchecked, rule } = step;
    back ??= snapshot(await api("POST", "open", { id }));
    const confirms = state === "confirmed" && back.state !== state;
    const checked = store.overview.types.map((one) => one.id).filter((n) => !unchecked.includes(n));
    await send({ ...step, version: step.version ?? versions.get(id) }, confirms ? checked : []);
    back.rule ??= rule && { ...rule, kind: await api("POST", "rules", rule) };
    await load(id);
    from.pop();
    to.push(back);
    if (editor.visited.at(-1) === id) editor.visited.pop();
  }, true);
}

export const undo = () => retrace(editor.history, editor.future);
export const redo = () => retrace(editor.future, editor.history);

/** Take in what came after the passage was opened, unless it `mustWait` by then. */
export function reload(mustWait = () => false) {
  if (editor.failure || moves || editor.passage === undefined) return;
  return inTurn(async () => {
    await flush();
    const old = editor.passage;
    const fresh = await openOrNext(old?.id).catch(() => old);
    if (!editor.isUnsaved && !moves && !mustWait()) take(fresh);
  });
}

export const retry = () => inTurn(editor.failure.task, true);

/** Ours only replaces the version that the user was shown. A later one is a new conflict. */
export function settleConflict(keepsOurs) {
  const { lost, task, theirs } = editor.failure,
    { passage } = editor;
  inTurn(async () => {
    if (!keepsOurs) {
      editor.isUnsaved = false;
      forgetSteps();
      return load(lost ?? null);
    }
    const { version } = theirs;
    versions.set(lost, version);
    for (const step of stepsIn(lost)) delete step.version;
    await refresh();
    if (passage?.id === lost) {
      Object.assign(passage, { version, spans: passage.spans.filter((span) => typeOf(span.type)) });
    }
    await task();
  }, true);
}
