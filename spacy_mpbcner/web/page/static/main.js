// The frame: the bar at the top, the alerts below it, and the poll.

import "./desk.js";
import "./documents.js";
import "./results.js";
import "./rows.js";
import "./types.js";
import { conflict } from "./conflict.js";
import { $, button, fill, h } from "./dom.js";
import { editor, forgetSteps, open, reload, retry } from "./editor.js";
import { showKeys } from "./keyboard.js";
import { locale, switchLanguage, t } from "./language.js";
import { isPointing } from "./pointer.js";
import { changed, refresh, show, store, watch } from "./store.js";
import { uploads } from "./uploading.js";

const VIEWS = ["documents", "rows", "desk", "shelf", "results"];
const status = h("span.status");
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const needsLook = ({ running, reading, counts, versions, unfinished }) =>
  !running.intake && Boolean(reading?.length || counts.blank || versions || unfinished);

function firstView({ counts, running, rows, types }) {
  if (!counts.documents && !running.intake) return "documents";
  return rows && !types.length ? "rows" : "desk";
}

function translate() {
  switchLanguage();
  changed();
}

function alert() {
  const { failure } = editor;
  if (!failure) return store.offline && h("p", store.offline);
  const ways = conflict(failure) || button(t("retry"), retry);
  const message = t(`error.${failure.code}`) ?? failure.message;
  return [h("p", failure.lost ? t("notSaved", message) : message), ways];
}

watch(
  (overview) => [store.view, needsLook(overview)],
  (overview) => {
    const { name, folder, can_switch: canSwitch } = overview;
    document.documentElement.lang = locale();
    document.title = `${name} · mpbcner`;
    const tab = (view) =>
      button(t(`view.${view}`), () => show(view), {
        ariaCurrent: view === (store.view === "welcome" ? "desk" : store.view),
      });
    fill(
      $("#top"),
      h("span.brand", h("i"), h("span.name", { title: folder }, name)),
      h("nav", VIEWS.map(tab)),
      h("span.spring"),
      store.view !== "documents" &&
        needsLook(overview) &&
        button(t("seeNotes"), () => show("documents"), { kind: "warning" }),
      status,
      canSwitch && button(t("projects"), () => location.assign("projects.html"), { kind: "quiet" }),
      button(t("keys"), showKeys, { kind: "quiet" }),
      button(t("otherLanguage"), translate, { kind: "quiet" }),
    );
  },
);
watch(
  ({ counts, running }) => [counts, running.intake, editor.isUnsaved, editor.failure?.lost],
  ({ counts, running }) => {
    const saving = editor.failure?.lost ? "unsaved" : editor.isUnsaved ? "saving" : "saved";
    fill(
      status,
      running.intake && h("span.legend", h("i.spinner"), t("readSoFar", counts.documents)),
      h("span", t("progress", counts.confirmed, counts.new + counts.skipped + counts.confirmed)),
      counts.saves + editor.isUnsaved > 0 && h(`span.${saving}`, t(saving)),
    );
  },
);
watch(
  () => [store.offline, editor.failure],
  () => fill($("#alerts"), alert()),
);

// Labelling begins with the types.
watch(
  ({ types }) => store.view === "desk" && !types.length,
  ({ types }) => store.view === "desk" && !types.length && show("welcome"),
);

let typesSeen;
watch(
  ({ stamp }) => stamp[0],
  ({ stamp }) => {
    if (typesSeen !== undefined && typesSeen !== stamp[0]) {
      forgetSteps();
      reload();
    }
    typesSeen = stamp[0];
  },
);

addEventListener("beforeunload", (event) => {
  if (editor.isUnsaved || editor.failure?.lost || uploads.given) event.preventDefault();
});

for (await refresh(); !store.overview; await refresh()) {
  fill($("#alerts"), alert());
  await pause(1000);
}
show(firstView(store.overview));
open(Number(/^#(\d{1,15})$/.exec(location.hash)?.[1]) || null);
for (;;) {
  await pause(document.hidden ? 3000 : 700);
  await refresh();
  if (store.offline) continue;
  if (editor.passage ? editor.passage.waiting : store.overview.counts.new) await reload(isPointing);
}
