// What the keys and the buttons do to the marks.

import { toast } from "./dom.js";
import { canEdit, edit, editor } from "./editor.js";
import { t } from "./language.js";
import { offerToEnforce } from "./rules.js";
import { adding, inOrder, keyOf, moving, nudged, occurrences, textOf, without } from "./spans.js";
import { act, changed, typeOf } from "./store.js";
import { selected, unselect } from "./text.js";

export const activeSpan = () => editor.passage?.spans.find((span) => keyOf(span) === editor.active);

export function activate(span) {
  editor.active = span ? keyOf(span) : null;
  unselect();
  changed();
}

export function replace(old, span) {
  edit(adding(old ? without(editor.passage.spans, old) : editor.passage.spans, span), keyOf(span));
}

export const moveEdge = (old, span) => edit(moving(editor.passage.spans, old, span), keyOf(span));

/** Mark the selection, or else give the active mark this type. */
export function applyType({ id: type }) {
  const selection = selected(),
    old = selection ? null : activeSpan();
  if (!canEdit() || !(selection || old)) return toast(t("selectFirst"));
  unselect();
  replace(old, { ...(selection ?? old), type });
}

export function step(by) {
  const spans = inOrder(editor.passage?.spans ?? []),
    at = spans.indexOf(activeSpan());
  activate(spans.at(at < 0 ? Math.min(by, 0) : (at + by) % spans.length));
}

const onActive =
  (action) =>
  (...given) => {
    if (selected()) return toast(t("chooseType"));
    const span = activeSpan();
    if (span && canEdit()) return action(editor.passage, span, ...given);
  };

export const remove = onActive(({ spans }, span) => edit(without(spans, span)));

export const nudge = onActive((passage, span, side, by) =>
  moveEdge(span, nudged(passage, span, side, by)),
);

function markOccurrences({ text, spans }, span, rule) {
  const found = occurrences(text, spans, span);
  edit(found.reduce(adding, spans), keyOf(span), rule);
  return found.length;
}

export const markAll = onActive((passage, span) =>
  toast(t("markedAll", markOccurrences(passage, span))),
);

export const makeRule = onActive(async ({ id, text }, span, kind) => {
  const words = textOf(text, span),
    { type } = span;
  try {
    const made = { kind, type, text: words },
      rule = { ...made, kind: await act("POST", "rules", made) };
    toast(t(`made.${kind}`, words, typeOf(type).name));
    if (editor.passage?.id !== id) return;
    const others = editor.passage.spans.filter(
      (one) => one.type !== type || textOf(text, one) !== words,
    );
    if (kind === "always") return markOccurrences(editor.passage, span, rule);
    await edit(others, null, rule);
    await offerToEnforce();
  } catch (error) {
    toast(t("notSaved", error.message));
  }
});
