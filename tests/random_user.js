// A user of the labelling page, who acts through its own modules. `dice` holds numbers from 0 to 1.
async () => {
  const names = ["actions", "editor", "spans", "store"];
  const page = Object.assign({}, ...(await Promise.all(names.map((one) => import(`./${one}.js`)))));
  const { editor, store, api } = page;
  const pick = (some, die) => some[Math.floor(die * some.length)];
  const asSeen = (type) => type && [type.id, type.name, type.description];
  const anyType = (die) => pick(store.overview.types, die);
  const onMark =
    (action) =>
    ([die, ...rest]) => {
      page.activate(pick(editor.passage?.spans ?? [], die));
      return action(rest);
    };
  const ask = (path, body) => page.act("POST", path, body).catch(() => null);
  async function onFile(path, [die]) {
    page.show("documents");
    await ask(path, pick((await api("GET", "files")).files, die));
  }

  const steps = {
    mark([at, length, type]) {
      const text = editor.passage?.text ?? "",
        start = Math.floor(at * [...text].length);
      const end = Math.min([...text].length, start + 1 + Math.floor(6 * length));
      if (text) page.replace(null, { start, end, type: anyType(type).id });
    },
    unmark: onMark(page.remove),
    nudge: onMark(([side, by]) => page.nudge(pick(["start", "end"], side), pick([-1, 1], by))),
    markAll: onMark(page.markAll),
    confirm: () => page.finish(true),
    skip: () => page.finish(false),
    undo: page.undo,
    redo: page.redo,
    back: page.goBack,
    async open([die]) {
      page.open(pick((await api("GET", "passages?shelf=all")).passages, die)?.id);
    },
    addType: ([die]) => ask("types", { name: `类${die}`.slice(0, 8) }),
    renameType: ([one, die]) =>
      ask("types", { seen: asSeen(anyType(one)), name: `改${die}`.slice(0, 8) }),
    dropType: ([one, other, merges]) =>
      store.overview.types.length > 1 &&
      ask("types", {
        seen: asSeen(anyType(one)),
        into: merges < 0.7 ? asSeen(anyType(other)) : null,
      }),
    async upload(_, { name, text }) {
      page.show("documents");
      await page.request("PUT", `upload?name=${name}&on_clash=replace`, new Blob([text]));
      await ask("files/read");
    },
    removeFile: (dice) => onFile("files/remove", dice),
    readFile: (dice) => onFile("files/again", dice),
  };

  /** As a user does: let the reading end, answer the questions, and get past any alert. */
  async function settle(die) {
    for (;;) {
      await page.whenIdle();
      await page.refresh();
      const { running, unfinished, versions } = store.overview;
      if (store.offline || running.intake) await new Promise((done) => setTimeout(done, 20));
      else if (unfinished) await ask("files/read");
      else if (versions) {
        const pairs = (await api("GET", "files")).pairs.map((pair) => pair.map((one) => one.id));
        await ask("files/settle", { pairs, keep: pick(["earlier", "later", "both"], die) });
      } else if (editor.failure?.code === "offline") page.retry();
      else if (editor.failure) page.settleConflict(false);
      else break;
    }
    await page.whenIdle();
    page.show("desk");
  }

  /** The confirmed passages as the list gets them, and the open one as it is drawn. */
  async function look() {
    const { total, passages } = await api("GET", "passages?shelf=confirmed");
    const tags = [...document.querySelectorAll(".mark:not(.guess) .tag")];
    return {
      total,
      passages,
      types: store.overview.types,
      open: document.querySelector("#source .badge.confirmed") && editor.passage.id,
      drawn: tags.map((tag) => tag.ariaLabel),
    };
  }
  let outcome;
  /** It does not wait, so that a kill can fall within the step. */
  function begin(step, ...given) {
    outcome = (async () => steps[step](...given))().then(
      () => null,
      // An answer that a kill has cut off fails in the browser's own words.
      (error) =>
        error.code === "offline" || /fetch|JSON/i.test(error.message)
          ? "offline"
          : `${error.stack}`,
    );
  }
  window.user = { steps, begin, failure: () => outcome, settle, look };
};
