// The labelling view, around the passage.

import { activeSpan, makeRule, markAll, nudge, remove, replace } from "./actions.js";
import { $, button, fill, h, once } from "./dom.js";
import { edit, editor, finish, goBack, redo, undo } from "./editor.js";
import { confirm } from "./keys.js";
import { t } from "./language.js";
import { draw } from "./pointer.js";
import { showDocument } from "./reader.js";
import { showShelf } from "./shelf.js";
import { sourceOf } from "./source.js";
import { lacking, textOf, without } from "./spans.js";
import { colourOf, show, store, typeOf, watch } from "./store.js";
import { showText } from "./text.js";

const chip = (span, text) =>
  h(
    "span.chip",
    colourOf(span.type),
    h("span", textOf(text, span)),
    h("small", typeOf(span.type)?.name),
  );

function notices({ unchecked, is_revised, is_example }) {
  const names = unchecked.map((id) => typeOf(id)?.name).join(t("comma"));
  return [names && t("recheck", names), is_revised && t("revised"), is_example && t("example")]
    .filter(Boolean)
    .map((words) => h("p.note", words));
}

const wholeDocument = ({ document_id: id, start }) =>
  button(t("wholeDocument"), () => showDocument(id, start), { kind: "link" });

function emptiness({ counts, running }) {
  if (editor.passage === undefined || running.intake)
    return h(".empty", h("i.spinner"), h("h2", t("reading")));
  if (!(counts.confirmed + counts.skipped))
    return h(
      ".empty",
      h("h2", t("noText")),
      button(t("addDocuments"), () => show("documents"), { kind: "primary" }),
    );
  return h(
    ".empty",
    h("h2", t("allDone")),
    h("p", t("allDoneHint")),
    h(
      ".buttons",
      counts.skipped > 0 && button(t("seeSkipped", counts.skipped), () => showShelf("skipped")),
      button(t("toResults"), () => show("results"), { kind: "primary" }),
    ),
  );
}

function tools(span, text) {
  const edge = (side, keys) =>
    h(
      "span.edge",
      t(side),
      [-1, 1].map((by, at) =>
        button("‹›"[at], () => nudge(side, by), { title: keys[at], ariaLabel: t(`${side}${by}`) }),
      ),
    );
  return [
    chip(span, text),
    edge("start", ["[", "]"]),
    edge("end", ["Shift+←", "Shift+→"]),
    button(t("remove"), remove, { key: "Del" }),
    button(t("markAll"), markAll, { key: "A", title: t("key.all") }),
    ["always", "never"].map((kind) =>
      button(t(kind), () => makeRule(kind), { title: t(`${kind}Hint`) }),
    ),
  ];
}

function legend({ model, running }) {
  const isComing =
    running.learner && (model.can_guess || !model.activity || model.activity === "naming");
  return [
    h("span.hint", t("howToMark")),
    editor.passage.waiting && isComing
      ? h("span.legend", h("i.spinner"), t("guessing"))
      : h("span.legend", h("i.sample"), t("yours"), h("i.sample.guess"), t("guess")),
  ];
}

function dispute({ text, spans, disputed }) {
  const row = (words, span, label, action) =>
    h("li", t(words), chip(span, text), button(t(label), action));
  const rows = [
    ...lacking(disputed, spans).map((span) =>
      row("wouldAdd", span, "add", () => replace(null, span)),
    ),
    ...lacking(spans, disputed).map((span) =>
      row("wouldDrop", span, "remove", () => edit(without(spans, span))),
    ),
  ];
  return rows.length > 0 && h(".note", h("p", t("disputeHint")), h("ul", rows));
}

watch(
  () => editor.passage?.id,
  () => {
    const { text = "", layout = [], around = ["", ""] } = editor.passage ?? {};
    showText(text, layout);
    fill($("#before"), around[0] && `…${around[0]}`);
    fill($("#after"), around[1] && `${around[1]}…`);
    $("#sheet").scrollTo(0, 0);
  },
);
watch(
  ({ stamp }) => [editor.passage?.id, editor.passage?.spans, editor.active, stamp[0], store.view],
  () => {
    draw();
    $(".mark.active .tag, #selection i")?.scrollIntoView({ block: "nearest" });
  },
);
watch(
  ({ stamp, counts, running }) => [
    editor.passage ?? [editor.passage === null, counts, running],
    stamp[0],
  ],
  (overview) => {
    const { passage } = editor;
    fill($("#source"), passage && [sourceOf(passage), wholeDocument(passage)]);
    fill($("#dispute"), passage?.disputed && dispute(passage));
    fill($("#notice"), passage ? notices(passage) : emptiness(overview));
  },
);
watch(
  ({ model, running, stamp }) => [
    editor.passage?.id,
    activeSpan() ?? [editor.passage?.waiting, model.can_guess, model.activity, running.learner],
    stamp[0],
  ],
  (overview) => {
    const span = activeSpan();
    fill($("#tools"), span ? tools(span, editor.passage.text) : editor.passage && legend(overview));
  },
);
watch(
  () => [!editor.passage, !editor.history.length, !editor.future.length, !editor.visited.length],
  () =>
    fill(
      $("#steps"),
      button(t("back"), goBack, { key: "B", disabled: !editor.visited.length }),
      button(t("undo"), undo, { key: "Ctrl Z", disabled: !editor.history.length }),
      button(t("redo"), redo, { key: "Ctrl Y", disabled: !editor.future.length }),
      h("span.spring"),
      button(
        t("skip"),
        once(() => finish(false)),
        { key: "S", disabled: !editor.passage },
      ),
      button(t("confirm"), once(confirm), {
        kind: "primary",
        key: "Enter",
        disabled: !editor.passage,
      }),
    ),
);
