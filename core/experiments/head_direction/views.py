"""The views of head-direction runs."""

from collections.abc import Iterator, Sequence

from ... import languages
from ...figures.base import GREEN, RED, SKY
from ...figures.curves import Line
from ...figures.view import View
from ...results.published import paper_lines
from ...results.result import Result
from ...results.views import of_lines
from ...text.findings import Finding
from ..word_order.views import READOUTS, at_best_layers

TEST_SETS = {"held-out": "The analyser's pairs", "pud": "True objects (PUD)"}
_COLOURS = {("ru", "words"): RED, ("ko", "words"): GREEN, ("ko", "morphemes"): SKY}


def of_run(run: Result) -> Iterator[View]:
    for dataset in () if run.request.data else TEST_SETS:
        is_papers = run.request.protocol == "paper"
        yield papers_method([run], dataset) if is_papers else accuracy([run], "pair", dataset)


def accuracy(runs: Sequence[Result], readout: str, dataset: str, overlay: bool = False) -> View:
    one_each = len({run.request.lang for run in runs}) == len(runs)
    lines, findings = [], []
    for run in runs:
        for condition, line in _lines(run, readout, dataset).items():
            lines.append(line if one_each else line._replace(colour=None))
            template = "{}: {} right at its best layer"
            findings += at_best_layers([run], [line], f"{condition}/{readout}", template)
    lines += [_papers_line(*key) for key in _COLOURS if overlay]
    notes = dict.fromkeys(
        f"In {languages.get(run.request.lang).name} PUD, {share:.0%} of the analyser's verb-noun "
        "pairs are a verb and its object."
        for run in runs
        if (share := run.record.facts.get("object share"))
    )
    title = f"Noticing a verb-noun swap: {READOUTS[readout].lower()}, {TEST_SETS[dataset]}"
    return of_lines(title, lines, "Accuracy", runs, findings, list(notes), floor=0.4)


def papers_method(runs: Sequence[Result], dataset: str) -> View:
    lines, findings = [], []
    for run in runs:
        for condition, ours in _lines(run, "cls", dataset).items():
            both = ours, _papers_line(run.request.lang, condition)
            means = [line.rows["value"][line.rows["layer"] > 0].mean() for line in both]
            lines += [
                line._replace(rows=line.rows.assign(mean_above_layer_0=mean))
                for line, mean in zip(both, means, strict=True)
            ]
            template = "{}: {} averaged over the layers above 0, where the paper has {}."
            findings.append(Finding(template, ours.label, *(f"{mean:.1%}" for mean in means)))
    note = (
        "The paper used 300,000 sentences of TED talks, with RuBERT and BERT-Kor. Ours repeats a "
        "few thousand sentences, on which this training barely takes XLM-R above chance."
    )
    title = f"The paper's method on other data: {TEST_SETS[dataset]}"
    return of_lines(title, lines, "Accuracy", runs, findings, [note], floor=0.4)


def _lines(run: Result, readout: str, dataset: str) -> dict[str, Line]:
    readout = readout if run.request.protocol == "default" else "cls"
    return {
        condition: Line(
            f"{run.label} · {condition}",
            run.curve(readout=readout, dataset=dataset, condition=condition),
            _COLOURS[run.request.lang, condition],
        )
        for condition in run.table["condition"].unique()
    }


def _papers_line(lang: str, condition: str) -> Line:
    name, colour = f"{languages.get(lang).name} {condition}", _COLOURS[lang, condition]
    return paper_lines(name, colour, experiment="head-direction", lang=lang, condition=condition)[0]
