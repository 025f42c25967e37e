// Add documents, see what became of each, and say which of two versions counts.

import { $, button, fill, h, toast } from "./dom.js";
import { reload } from "./editor.js";
import { t } from "./language.js";
import { pagedList, searchBox } from "./paging.js";
import { showDocument } from "./reader.js";
import { act, show, store, watch } from "./store.js";
import { addChosen, addDropped, uploads } from "./uploading.js";

const section = $("#documents"),
  zone = h(".zone"),
  notes = h(".notes"),
  pairs = h(""),
  tally = h("span.hint.spring"),
  head = h("header.buttons"),
  rows = h("");
const order = (path, body) =>
  act("POST", `files/${path}`, body).catch((error) => toast(error.message));

function chooser(label, isFolder) {
  const onchange = async ({ target }) => {
    await addChosen(target.files);
    target.value = "";
  };
  const input = h("input", {
    type: "file",
    multiple: true,
    webkitdirectory: isFolder,
    hidden: true,
    onchange,
  });
  return [button(t(label), () => input.click()), input];
}

const named = ({ id, name, folder }) =>
  id
    ? button(name, () => showDocument(id), { kind: "link", title: folder })
    : h("span", { title: folder }, name);

function fileRow(file) {
  const { origin, name, reasons, passages, confirmed } = file;
  const state = file.state === "reading" && !store.overview.running.intake ? "stopped" : file.state;
  const tool = (label, path) =>
    button(t(label), () => order(path, { origin, name }), { kind: "link" });
  return h(
    "tr",
    h(
      "td",
      named(file),
      reasons.map((reason) => h("p.hint", reason)),
    ),
    h("td", h(`span.badge.${state}`, t(`file.${state}`))),
    h("td.hint", passages > 0 && t("progress", confirmed, passages)),
    h(
      "td",
      h(".buttons", tool("readAgain", "again"), state !== "removed" && tool("takeOut", "remove")),
    ),
  );
}

function question(found) {
  const ways = (some) =>
    ["later", "earlier", "both"].map((keep) =>
      button(t(`keep.${keep}`), () =>
        order("settle", { pairs: some.map((pair) => pair.map((one) => one.id)), keep }),
      ),
    );
  const side = (one, at) =>
    h("p", h("span.hint", t(at ? "later" : "earlier")), named(one), h("small.hint", one.folder));
  return h(
    ".note.versions",
    h("p", t("versionsHint", found.length)),
    h(
      "ul",
      found.map((pair) => h("li.buttons", h(".spring", pair.map(side)), ways([pair]))),
    ),
    found.length > 1 && h(".buttons", h("b.spring", t("forAll", found.length)), ways(found)),
  );
}

const list = pagedList("files", { words: "" }, (found, pager) => {
  const counts = Object.entries(found.states).map(
    ([state, count]) => `${t(`file.${state}`)} ${count}`,
  );
  head.hidden = !counts.length;
  section.classList.toggle("bare", !counts.length);
  fill(tally, counts.join(" · "));
  fill(pairs, found.pairs.length > 0 && question(found.pairs));
  fill(
    rows,
    found.total > 0 && [h("table.listing.card", h("tbody", found.files.map(fileRow))), pager],
  );
});

fill(section, zone, notes, pairs, head, rows);

for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(name, (event) => {
    if (store.view !== "documents" || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", name === "dragover");
    if (name === "drop") addDropped(event.dataTransfer);
  });
}

watch(
  () => null,
  () => {
    fill(
      zone,
      h("", h("h2", t("dropHere")), h("p.hint", t("dropHint"))),
      h(".buttons", chooser("chooseFiles", false), chooser("chooseFolder", true)),
    );
    fill(
      head,
      tally,
      searchBox(t("searchNames"), list),
      button(t("toRows"), () => show("rows"), { kind: "primary" }),
      button(t("toLabelling"), () => show("desk"), { kind: "primary" }),
    );
  },
);
watch(
  ({ reading, running, unfinished }) => [reading, running.intake, unfinished, uploads],
  ({ reading, running, unfinished }) => {
    const { given, sent, refusals } = uploads,
      isIdle = !running.intake && !given;
    fill(
      notes,
      given > 0 && h("p.legend", h("i.spinner"), t("adding", sent, given)),
      refusals.map((words) => h("p.note.problem", words)),
      isIdle && reading?.map((words) => h("p.note", words)),
      isIdle &&
        unfinished &&
        h(
          "p.note",
          t("someWait"),
          " ",
          button(t("readThem"), () => order("read")),
        ),
    );
  },
);
watch(
  ({ filings, reading_now, running, counts }) =>
    store.view === "documents" && [
      filings,
      reading_now,
      running.intake,
      counts.confirmed,
      list.query,
    ],
  () => store.view === "documents" && list.load(),
);
// The open passage's document may have been removed or replaced. Not while the user reads it.
watch(
  ({ filings }) => store.view === "documents" && filings,
  () => store.view === "documents" && reload(),
);
