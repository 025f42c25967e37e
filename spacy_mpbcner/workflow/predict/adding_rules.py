"""Give a pipeline what its user knows."""

from pathlib import Path

from ...core.errors import warn
from ...pipeline.plain_pipeline import Pipeline
from ...pipeline.steps.rule_step import RuleStep
from ...register.marking.rule_set import ANY_LABEL, RuleSet, respell_labels
from ..files.loading import find_component, rule_pipes
from ..files.rule_file import read_rule_file


def add_rules(
    nlp: Pipeline, rules: str | Path | RuleSet | None = None, *, repeats: bool | None = None
) -> None:
    """End the pipeline with an `mpbcner_rules` component, if it has none.

    It ties short names, and marks the figures in columns of amounts and dates.

    rules: A workbook or a CSV file. Its rules replace any that the pipeline has.
    repeats: Whether a name that was found with confidence is marked at its other occurrences.
    """
    if isinstance(rules, str | Path):
        rules = read_rule_file(Path(rules))
    model = find_component(nlp)
    if not rule_pipes(nlp):
        config = {"spans_key": model.spans_key, "nested": model.nests, "set_ents": model.set_ents}
        nlp.add_pipe(RuleStep.factory, config=config)
    pipe = rule_pipes(nlp)[-1]
    # A list that the user has narrowed stays so.
    is_ours = not pipe.cell_labels or {*pipe.cell_labels} == {*model.labels, *pipe.labels}
    if rules is not None:
        pipe.use(_fitted(rules, model.labels))
    if is_ours:
        labels = sorted({*model.labels, *pipe.labels})
        pipe.cell_labels = nlp.get_pipe_config(pipe.name)["cell_labels"] = labels
    if repeats is not None:
        pipe.repeats = nlp.get_pipe_config(pipe.name)["repeats"] = repeats


def _fitted(rules: RuleSet, labels: tuple[str, ...]) -> RuleSet:
    if (respelled := respell_labels(rules.rules, rules.file, labels)) != rules.rules:
        rules = RuleSet(respelled, rules.file)
    for label in sorted({rule.label for rule in rules.rules} - {ANY_LABEL, *labels, *rules.labels}):
        warn("predict:never_removes_nothing", file=rules.file, label=label, labels=labels)
    return rules
