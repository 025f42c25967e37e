// The rules, and the confirmed mentions that stay in spite of one.

import { button, closeDialog, h, showDialog, toast } from "./dom.js";
import { reload } from "./editor.js";
import { t } from "./language.js";
import { act, api } from "./store.js";

const complain = (error) => toast(error.message);

function askToEnforce({ id, text, label, overruled }) {
  const enforce = () => {
    closeDialog();
    act("POST", `rules/${id}/enforce`).then(() => reload(), complain);
  };
  showDialog(
    t("never"),
    h("p", t("askEnforce", text, label, overruled)),
    h(
      ".buttons",
      button(t("leaveThem"), closeDialog),
      button(t("removeThem", overruled), enforce, { kind: "danger" }),
    ),
  );
}

/** For the rule that was made last. */
export async function offerToEnforce() {
  const rule = (await api("GET", "rules")).at(-1);
  if (rule?.overruled) askToEnforce(rule);
}

export function ruleRow(rule) {
  const { kind, text, label, id, overruled } = rule;
  return h(
    "li",
    h("span", t(`rule.${kind}`, text, label)),
    overruled > 0 && button(t("overruled", overruled), () => askToEnforce(rule), { kind: "link" }),
    button(t("remove"), () => act("DELETE", `rules/${id}`).catch(complain), { kind: "link" }),
  );
}
