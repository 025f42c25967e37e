// A passage was changed elsewhere: what each way out would lose.

import { button, h } from "./dom.js";
import { settleConflict } from "./editor.js";
import { t } from "./language.js";
import { lacking, textOf } from "./spans.js";
import { typeOf } from "./store.js";

function losses(text, loser, winner) {
  const own = ({ spans }) => spans.filter((span) => !span.guess && typeOf(span.type));
  const named = (span) => t("namedMark", textOf(text, span), typeOf(span.type).name);
  const lost = lacking(own(loser), own(winner)).map(named);
  if (loser.state === "confirmed" && winner.state !== "confirmed") lost.push(t("confirmation"));
  return lost.length ? t("wouldLose", lost.join(t("comma"))) : t("losesNoMark");
}

export function conflict({ code, ours, theirs }) {
  const way = (label, keepsOurs) => button(t(label), () => settleConflict(keepsOurs));
  if (code === "no_passage") return way("takeTheirs", false);
  return (
    theirs &&
    h(
      ".ways",
      way("takeTheirs", false),
      h("span", losses(theirs.text, ours, theirs)),
      way("keepOurs", true),
      h("span", losses(theirs.text, theirs, ours)),
    )
  );
}
