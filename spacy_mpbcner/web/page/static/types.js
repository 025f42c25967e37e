// The list of types, the dialog that changes one, and the screen that asks for the first ones.

import { applyType } from "./actions.js";
import { $, button, choice, closeDialog, field, fill, form, h, showDialog, toast } from "./dom.js";
import { showImport } from "./importing.js";
import { keyFor } from "./keys.js";
import { t } from "./language.js";
import { act, colourOf, show, store, watch } from "./store.js";

// About here, more mentions stop helping much.
const ENOUGH = 50;
const FEWEST_TO_SCORE = 5;
const COMMON = ["单位", "人名", "金额", "日期", "项目", "地名", "文号"];
const asSeen = ({ id, name, description }) => [id, name, description];
const swatch = (index) => h("kbd.swatch", { ariaHidden: "true" }, keyFor(index));
const nameInput = (more) => h("input", { name: "called", required: true, ...more });

async function add(name) {
  try {
    await act("POST", "types", { name });
    return true;
  } catch (error) {
    toast(error.message);
  }
}

/** Add the names that are typed in `input`. Any that is refused stays there. */
async function addTyped(input) {
  const typed = input.value,
    refused = [];
  for (const name of new Set(typed.split(/[、,，;；]/).map((one) => one.trim()))) {
    if (name && !(await add(name))) refused.push(name);
  }
  if (input.value === typed) input.value = refused.join(t("comma"));
  return !refused.length;
}

async function begin() {
  const input = $("#welcome input");
  if (!(await addTyped(input))) return;
  if (store.overview.types.length) show("desk");
  else input.reportValidity();
}

function adder(placeholder, afterwards) {
  const submit = async ({ called }) => (await addTyped(called)) && afterwards?.(called);
  const element = form(
    submit,
    nameInput({ placeholder, ariaLabel: t("newType") }),
    h("button", t("add")),
  );
  element.className = "adder";
  return element;
}

function showType(type) {
  const problem = h("p.problem", { role: "alert" });
  const change = (body) =>
    act("POST", "types", { seen: asSeen(type), ...body }).then(closeDialog, (error) =>
      error.code === "rules_differ" ? askWhose(error.message, body) : fill(problem, error.message),
    );
  const askWhose = (question, body) =>
    showDialog(
      t("merge"),
      h("p", question),
      problem,
      h(
        ".buttons",
        button(t("cancel"), closeDialog),
        [asSeen(type), body.into].map(([id, name]) =>
          button(t("keepRulesOf", name), () => change({ ...body, rules_of: id })),
        ),
      ),
    );
  const ask = (question, label, body) =>
    showDialog(
      label,
      h("p", question),
      problem,
      h(
        ".buttons",
        button(t("cancel"), closeDialog),
        button(label, () => change(body), { kind: "danger" }),
      ),
    );
  const others = store.overview.types.filter((other) => other.id !== type.id);
  const merge = ({ target }) => {
    const into = others[target.value];
    ask(t("askMerge", type.name, into.name, type.mentions), t("merge"), { into: asSeen(into) });
  };
  showDialog(
    t("editType"),
    form(
      ({ called, description }) => change({ name: called.value, description: description.value }),
      field(t("name"), nameInput({ value: type.name, maxLength: 50 })),
      field(
        t("description"),
        h("input", {
          name: "description",
          maxLength: 30,
          value: type.description,
          placeholder: t("descriptionExample"),
        }),
      ),
      h("p.hint", t("descriptionHint")),
      problem,
      h(
        ".buttons",
        button(t("remove"), () => ask(t("askRemove", type.name, type.mentions), t("remove"), {}), {
          kind: "risky",
        }),
        others.length > 0 &&
          choice({ onchange: merge, ariaLabel: t("mergeInto") }, [
            ["", t("mergeInto")],
            ...others.map((one, at) => [at, one.name]),
          ]),
        h("span.spring"),
        button(t("cancel"), closeDialog),
        h("button.primary", t("save")),
      ),
    ),
  );
}

function row(type, index, score) {
  const f1 = type.mentions >= FEWEST_TO_SCORE && score?.types[type.id];
  return h(
    "li",
    { ...colourOf(type.id), "--share": Math.min(1, type.mentions / ENOUGH) },
    button(
      [
        swatch(index),
        h("span.name", type.name),
        h("span.count", type.mentions),
        h("span.f1", f1 === 0 || f1 ? Math.round(100 * f1) : "–"),
      ],
      () => applyType(type),
      { kind: "type", title: type.description || type.name },
    ),
    button("⋯", () => showType(type), {
      kind: "quiet",
      ariaLabel: t("editNamed", type.name),
      title: t("editType"),
    }),
  );
}

const list = h("ul"),
  chosen = h(".chosen"),
  offers = h(".offers"),
  start = h(".buttons");

watch(
  () => null,
  () => {
    const head = h(
      "header",
      h("h2", t("types")),
      h("span.count", { title: t("mentionsHint") }, t("mentions")),
      h("span.f1", { title: t("scoreHint") }, "F1"),
    );
    fill(
      $("#types"),
      head,
      list,
      adder(t("newType"), (input) => input.blur()),
    );
    const steps = [1, 2, 3].map((n) => h("li", h("b", t(`step${n}`)), t(`step${n}Hint`)));
    fill(
      $("#welcome"),
      h(
        ".card.opening",
        h("h1", t("welcome")),
        h("p.hint", t("welcomeHint")),
        adder(t("typeExample")),
        offers,
        chosen,
        start,
      ),
      h("ol.steps", steps),
    );
  },
);
watch(
  ({ types, score }) => [types, score],
  ({ types, score }) => {
    fill(
      list,
      types.map((type, index) => row(type, index, score)),
    );
    fill(
      chosen,
      types.map((type, index) =>
        button([swatch(index), type.name], () => showType(type), {
          ...colourOf(type.id),
          title: t("editType"),
        }),
      ),
    );
    const common = COMMON.filter((name) => types.every((type) => type.name !== name));
    fill(
      offers,
      common.map((name) => button(`+ ${name}`, () => add(name), { kind: "offer" })),
    );
    fill(
      start,
      button(t("haveLabels"), showImport, { kind: "link" }),
      h("span.spring"),
      button(t("begin"), begin, { kind: "primary" }),
    );
  },
);
