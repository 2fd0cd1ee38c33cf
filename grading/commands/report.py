"""An assessment as a person reads it in a terminal."""

from collections.abc import Iterable
from dataclasses import asdict

from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from grading.assessment import Assessment, Influence, PointResult, Word
from grading.commands.terminal import plain_console, printable
from grading.languages import join_words, pace_measure
from grading.registry import PACES, REGISTRY, Measure
from grading.units import Unit, clock

COLOURS = {"qualified": "green", "unqualified": "red", "cannot_assess": "yellow"}
STATED = {"covered": "stated", "missing": "not stated", "contradicted": "refuted"}
CAUTIONS = {
    "doubtful": "This is a near call.",
    "unfamiliar": "This recording is unlike those that the model learnt from.",
    "unsure_points": "Some points are unsure, or only on a slide.",
    "off_topic": "The talk seems to be off the topic.",
}


def _measured(measure: Measure, value: float | None) -> tuple[str, str]:
    label, form = measure.in_terminal or (measure.label, "")
    if value is None:
        return label, "not measured"
    return label, form.format(value) or measure.unit.written(measure.unit.rounded(value))


def _influence(influence: Influence) -> tuple[str, str]:
    towards = "qualified" if influence.effect > 0 else "unqualified"
    stretch = f"{clock(influence.start)} to {clock(influence.end)}"
    return stretch, f"The {influence.channel}, towards {towards} ({influence.effect:+.2f})"


def _point(result: PointResult, statuses: dict[str, str]) -> tuple[str, str]:
    status = statuses.get(result.status, result.status)
    if result.status == "covered" and result.on_slide:
        status = "only on a slide"
    lines = [printable(result.point) + ("" if result.required else " (optional)")]
    if result.quote and result.start is not None:
        nearest = "nearest, " if result.status == "missing" else ""
        lines.append(f"  {nearest}{clock(result.start)}: “{printable(result.quote)}”")
    return status, "\n".join(lines)


def _marked(word: Word) -> str:
    if word.disfluency == "pause":
        return f"[pause] {word.word}"
    return f"[{word.disfluency}: {word.word}]" if word.disfluency else word.word


def _slides(assessment: Assessment) -> Iterable[tuple[str, str]]:
    if assessment.slides:
        yield "Found", str(len({slide.picture for slide in assessment.slides}))
        yield _measured(REGISTRY["read_from_slides"], assessment.measures.read_from_slides)


def print_report(assessment: Assessment) -> None:
    console = plain_console()

    def section(title: str, rows: Iterable[tuple[str, str]]) -> None:
        table = Table.grid(padding=(0, 2))
        for row in rows:
            table.add_row(Text(row[0], "dim"), Text(row[1]))
        if table.rows:
            console.print(title, style="bold")
            console.print(Padding(table, (0, 0, 1, 2), expand=False))

    verdict = assessment.verdict.replace("_", " "), f"bold {COLOURS[assessment.verdict]}"
    basis = "by criteria" if assessment.basis == "criteria" else "by the model"
    if assessment.probability is not None:
        basis += f", probability of qualified {assessment.probability:.2f}"
    name = printable(assessment.file), "bold"
    length = Unit.CLOCK.written(assessment.media.seconds)
    console.print(Text.assemble(name, f" ({length}): ", verdict, f" ({basis})\n"), soft_wrap=True)
    section("Look closely", (("-", CAUTIONS[caution]) for caution in assessment.look_closely))
    section("Proposed", ((key, each.name) for key, each in assessment.levels.items() if each.name))
    section("Reasons", (("-", printable(reason)) for reason in assessment.reasons))
    section("Points", (_point(each, {}) for each in assessment.points))
    section("Misconceptions", (_point(each, STATED) for each in assessment.misconceptions))
    section("What moved the model", map(_influence, assessment.influences))
    section("Problems", ((clock(p.start), p.message) for p in assessment.problems))
    measures = ((REGISTRY[name], value) for name, value in asdict(assessment.measures).items())
    unspoken = set(PACES) - {pace_measure(assessment.language)}
    rows = ((each, v) for each, v in measures if v is not None or each.name not in unspoken)
    # The command sets no task, such as a text to read.
    section("Measures", (_measured(each, v) for each, v in rows if not each.of_the_task))
    shares = assessment.language_shares.items()
    section("Languages", ((code, f"{share:.0%} of the speech") for code, share in shares))
    oral = ((REGISTRY[name].label, value) for name, value in asdict(assessment.oral).items())
    section("Oral English", ((label, f"{v:.1f} of 10") for label, v in oral if v is not None))
    section("Moments", ((clock(m.start), m.message) for m in assessment.moments))
    section("Slides", _slides(assessment))
    section("Outline", ((clock(each.start), printable(each.title)) for each in assessment.outline))
    minutes: dict[int, list[str]] = {}
    for word in assessment.transcript:
        minutes.setdefault(int(word.start // 60), []).append(_marked(word))
    section("Transcript", ((clock(60 * at), join_words(words)) for at, words in minutes.items()))
