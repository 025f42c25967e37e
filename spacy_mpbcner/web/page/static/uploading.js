// Send the files that were dropped or chosen, one at a time, and then have them read.

import { $, button, closeDialog, h, showDialog } from "./dom.js";
import { t } from "./language.js";
import { act, changed, request } from "./store.js";

const MOST_BYTES = 500e6;
// What systems and Office leave beside documents.
const CLUTTER = /(^|\/)(\.|~\$|(Thumbs\.db|desktop\.ini)$)/;

/** How many files were given and sent in this go, and why some were not taken. */
export const uploads = { given: 0, sent: 0, refusals: [] };
let queue = Promise.resolve();

async function filesIn(entry) {
  const name = entry.fullPath.slice(1);
  if (CLUTTER.test(name)) return [];
  if (entry.isFile) return [{ name, load: () => new Promise((...ends) => entry.file(...ends)) }];
  const reader = entry.createReader(),
    found = [];
  // It gives a hundred at a time.
  for (;;) {
    const entries = await new Promise((...ends) => reader.readEntries(...ends));
    if (!entries.length) return found.flat();
    found.push(...(await Promise.all(entries.map(filesIn))));
  }
}

const chosen = (file) => ({ name: file.webkitRelativePath || file.name, load: () => file });

export const addChosen = (files) => add([...files].map(chosen));

export function addDropped({ items }) {
  const found = [...items]
    .filter((item) => item.kind === "file")
    .map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesIn(entry) : chosen(item.getAsFile());
    });
  return add(Promise.all(found).then((all) => all.flat()));
}

/** Gives the files whose names others have. */
async function send(files, onClash) {
  const clashes = [];
  uploads.given += files.length;
  for (const one of files) {
    changed();
    try {
      const file = await one.load();
      if (file.size > MOST_BYTES) throw new Error(t("fileTooLarge"));
      await request(
        "PUT",
        `upload?${new URLSearchParams({ name: one.name, on_clash: onClash })}`,
        file,
      );
    } catch (error) {
      if (error.code === "file_exists") clashes.push(one);
      else uploads.refusals.push(t("notAdded", one.name, error.message));
    }
    uploads.sent++;
  }
  return clashes;
}

const askAbout = (clashes) =>
  new Promise((resolve) => {
    const way = (answer) =>
      button(t(`clash.${answer}`), () => {
        resolve(answer);
        closeDialog();
      });
    $("dialog").addEventListener("close", () => resolve(null), { once: true });
    showDialog(
      t("clashes", clashes.length),
      h(
        "ul.rules",
        clashes.map(({ name }) => h("li", name)),
      ),
      h(".buttons", button(t("cancel"), closeDialog), way("keep"), way("replace")),
    );
  });

function add(coming) {
  queue = queue.then(async () => {
    uploads.refusals = [];
    try {
      const clashes = await send(
        (await coming).filter(({ name }) => !CLUTTER.test(name)),
        "ask",
      );
      const answer = clashes.length && (await askAbout(clashes));
      if (answer) await send(clashes, answer);
      await act("POST", "files/read");
    } catch (error) {
      uploads.refusals.push(error.message);
    }
    Object.assign(uploads, { given: 0, sent: 0 });
    changed();
  });
  return queue;
}
