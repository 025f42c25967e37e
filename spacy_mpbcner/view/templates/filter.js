// A tag is a label and a kind of error, or "" for an entity that is right.
const { label, kind, count } = document.forms[0];
const cases = [...document.querySelectorAll("article")].map((node) => [
  node,
  JSON.parse(node.dataset.tags),
]);

function matches([ownLabel, ownKind]) {
  const kindMatches = kind.value === "*" ? ownKind !== "" : !kind.value || ownKind === kind.value;
  return kindMatches && (!label.value || ownLabel === label.value);
}

function filter() {
  for (const [node, tags] of cases) {
    node.hidden = Boolean(label.value || kind.value) && !tags.some(matches);
  }
  count.value = `${cases.filter(([node]) => !node.hidden).length} / ${cases.length}`;
}

document.forms[0].addEventListener("change", filter);
addEventListener("pageshow", filter);
