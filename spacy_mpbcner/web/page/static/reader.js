// The whole document, in which a click opens a passage.

import { $, button, closeDialog, fill, h, showDialog, toast } from "./dom.js";
import { editor, open } from "./editor.js";
import { t } from "./language.js";
import { layOut } from "./layout.js";
import { api, show } from "./store.js";

function linked({ letters, start }, passages) {
  const end = start + letters.length;
  let done = 0;
  const parts = passages
    .filter((one) => one.start < end && start < one.end)
    .map((one) => {
      const from = Math.max(one.start - start, 0),
        before = letters.slice(done, from).join("");
      done = one.end - start;
      const onclick = () => {
        if (!getSelection()?.isCollapsed) return;
        closeDialog();
        open(one.id).then(() => show("desk"));
      };
      const kind = one.id === editor.passage?.id ? "current" : one.state;
      return [before, h(`span.${kind}`, { onclick }, letters.slice(from, done).join(""))];
    });
  return [parts, letters.slice(done).join("")];
}

/** A long one comes in stretches, first that which holds the offset `at`. */
export async function showDocument(id, at = 0) {
  const found = await api("GET", `documents/${id}?at=${at}`).catch((error) => toast(error.message));
  if (!found) return;
  const { name, text, layout, passages, start, end, length } = found;
  const { elements, lines } = layOut(text, layout);
  for (const line of lines) fill(line.element, linked(line, passages));
  showDialog(
    name,
    h(".whole", { tabIndex: -1 }, elements),
    h(
      ".buttons",
      h("span.hint.spring", t("readerHint")),
      start > 0 && button(t("earlierPart"), () => showDocument(id, start - 1)),
      end < length && button(t("laterPart"), () => showDocument(id, end)),
      button(t("close"), closeDialog),
    ),
  );
  $(".whole .current")?.scrollIntoView({ block: "center" });
}
