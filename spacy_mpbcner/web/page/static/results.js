// The way out: the final run, the register, the labels and the rules.

import { $, button, choice, fill, h, toast } from "./dom.js";
import { showImport } from "./importing.js";
import { language, t } from "./language.js";
import { hasRegister, mentions } from "./mentions.js";
import { activity, order, trouble } from "./model.js";
import { ruleRow } from "./rules.js";
import { saveAs } from "./saving.js";
import { showShelf } from "./shelf.js";
import { api, request, show, store, typeOf, watch } from "./store.js";

const FORMATS = {
  jsonl: ["JSON Lines", "jsonl"],
  "label-studio": ["Label Studio", "json"],
  doccano: ["doccano", "jsonl"],
};
const format = choice(
  {},
  Object.entries(FORMATS).map(([name, [label]]) => [name, label]),
);
const run = h(".card.wide"),
  progress = h(""),
  labels = h(".card"),
  rules = h(".card");

function downloader(what, suffix, more) {
  const element = button(
    t(`download.${what}`),
    async () => {
      element.disabled = element.ariaBusy = true;
      try {
        const response = await request("POST", "download", {
          what,
          format: format.value,
          lang: language(),
        });
        const ending = suffix ?? FORMATS[format.value][1];
        await saveAs(`${store.overview.name}-${t(`file.${what}`)}.${ending}`, response);
      } catch (error) {
        toast(error.message);
      }
      element.disabled = element.ariaBusy = false;
    },
    more,
  );
  return element;
}

const LEFT_OUT = ["revised", "drafts", "examples"];

function gaps({ counts, final, unsought, versions, unfinished }) {
  const names = unsought.map((id) => typeOf(id).name).join(t("comma"));
  const inDocuments = (name, count) =>
    count > 0 &&
    h(
      "li",
      button(t(`lacks.${name}`, count), () => show("documents"), { kind: "link" }),
    );
  const rows = [
    inDocuments("versions", versions),
    inDocuments("unfinished", Number(unfinished)),
    inDocuments("blank", counts.blank),
    final && counts.unread > 0 && h("li", t("lacks.unread", counts.unread)),
    final && names && h("li", t("lacks.types", names)),
    ...LEFT_OUT.map(
      (shelf) =>
        counts[shelf] > 0 &&
        h(
          "li",
          button(t(`lacks.${shelf}`, counts[shelf]), () => showShelf(shelf), { kind: "link" }),
        ),
    ),
  ];
  return rows.some(Boolean) && h(".note.gaps", h("p", t("lacks")), h("ul", rows));
}

function stages(overview) {
  const { counts, final, finishing, running, types, can_go_on: canGoOn } = overview;
  const isReady = Boolean(final) && !counts.unread,
    isCurrent = isReady && final === "current";
  const hint = canGoOn ? "runStopped" : isCurrent ? "runDone" : isReady ? "runStale" : "runHint";
  const bare = types
    .filter((type) => !type.mentions)
    .map((type) => type.name)
    .join(t("comma"));
  const control = finishing
    ? button(t("stop"), () => order(false))
    : button(t(canGoOn ? "goOn" : isReady ? "runAgain" : "run"), () => order(true), {
        kind: isCurrent ? "" : "primary",
        disabled: isCurrent || running.intake || !types.length || !counts.documents,
      });
  return [
    h("h2", t("register")),
    h(
      isReady && !finishing && !canGoOn ? ".stage.done" : ".stage",
      h(
        "",
        h("h3", t("runTitle")),
        h(
          "p.hint",
          t(
            running.intake ? "reading" : finishing ? "runHint" : hint,
            counts.confirmed,
            counts.documents,
          ),
        ),
        bare && !isCurrent && h("p.note", t(overview.model.no_names ? "bareLost" : "bare", bare)),
        finishing && progress,
        trouble(overview),
      ),
      control,
    ),
    h(
      ".stage",
      h(
        "",
        h("h3", t("download.register")),
        h("p.hint", t(isReady && (finishing || canGoOn) ? "registerEarlier" : "registerHint")),
        gaps(overview),
      ),
      downloader("register", "xlsx", {
        kind: isReady ? "primary" : "",
        disabled: !hasRegister(overview),
      }),
    ),
  ];
}

async function listRules() {
  const rows = (await api("GET", "rules")).map(ruleRow);
  fill(
    rules,
    h("h2", t("rules")),
    h("p.hint", t(rows.length ? "rulesHint" : "noRules")),
    rows.length > 0 && [h("ul.rules", rows), h(".buttons", downloader("rules", "csv"))],
  );
}

fill($("#results"), run, mentions, labels, rules);

watch(
  ({ model, running }) => [model, running],
  (overview) => fill(progress, activity(overview)),
);
watch(
  ({
    counts,
    final,
    finishing,
    running,
    types,
    model,
    unsought,
    can_go_on,
    versions,
    unfinished,
  }) => [
    [versions, unfinished, counts.blank],
    [counts.confirmed, counts.documents, counts.unread, LEFT_OUT.map((shelf) => counts[shelf])],
    [final, finishing, running, types, model.problem, model.no_names, unsought, can_go_on],
  ],
  (overview) => fill(run, stages(overview)),
);
watch(
  ({ counts }) => counts.confirmed,
  ({ counts }) => {
    format.ariaLabel = t("format");
    fill(
      labels,
      h("h2", t("labels")),
      h("p.hint", t("labelsHint", counts.confirmed)),
      h(
        ".buttons",
        format,
        downloader("labels", null, { disabled: !counts.confirmed }),
        button(t("importLabels"), showImport),
      ),
    );
  },
);
watch(
  ({ rules, stamp }) => store.view === "results" && [rules, stamp],
  () => store.view === "results" && listRules().catch((error) => toast(error.message)),
);
