// The first screen: a new project, or a recent one.

import { $, button, fill, form, h, toast } from "./dom.js";
import { language, locale, switchLanguage, t } from "./language.js";
import { api } from "./store.js";

const problem = h("p.problem", { role: "alert" });

const enter = (path, body, complain) =>
  api("POST", path, body).then(
    () => location.assign("./"),
    (error) => complain(error.message),
  );

function projectRow({ name, folder, used }) {
  const day = new Date(1000 * used).toLocaleDateString(language(), { dateStyle: "medium" });
  return button(
    [h("b.name", name), h("span.hint", day), h("span.hint.name", { title: folder }, folder)],
    () => enter("projects/open", { folder }, toast),
    { kind: "card" },
  );
}

async function draw() {
  const { home, projects } = await api("GET", "projects");
  document.documentElement.lang = locale();
  const translate = () => {
    switchLanguage();
    draw();
  };
  fill(
    $("#top"),
    h("span.brand", h("i"), "mpbcner"),
    h("span.spring"),
    button(t("otherLanguage"), translate, { kind: "quiet" }),
  );
  const about = { placeholder: t("projectExample"), ariaLabel: t("projectName") };
  const naming = form(
    ({ called }) => enter("projects", { name: called.value }, (why) => fill(problem, why)),
    h("input", { name: "called", required: true, autofocus: true, ...about }),
    h("button.primary", t("create")),
  );
  naming.className = "adder";
  fill(
    $("#projects"),
    h(".card.opening", h("h1", t("newProject")), h("p.hint", t("keptIn", home)), naming, problem),
    projects.length > 0 && [h("h2", t("recentProjects")), projects.map(projectRow)],
  );
}

draw().catch((error) => fill($("#projects"), h("p.note.problem", error.message)));
