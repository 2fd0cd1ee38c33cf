"""`cies assess`"""

import json
import sys
from argparse import Namespace, _SubParsersAction
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import grading
from grading.commands.options import add_analysis_options, whole_number
from grading.commands.terminal import printable, progress_bar
from grading.criteria import MAX_POINTS, Criteria
from grading.runtime.parallel import started_ahead


def add_to(subparsers: _SubParsersAction) -> None:
    about = "Analyse recordings and propose a verdict for each, with its evidence."
    parser = subparsers.add_parser("assess", help=about, description=about)
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument(
        "--model", metavar="DIR", help="a model from `cies train`; without it, default criteria"
    )
    parser.add_argument(
        "--points",
        metavar="FILE",
        help="the points that a talk must make, one a line; a line may end with (optional)",
    )
    parser.add_argument(
        "--min-points",
        type=whole_number(1, MAX_POINTS),
        metavar="N",
        help="how many points must be made; with no line marked (optional), any N will do",
    )
    parser.add_argument(
        "--misconceptions", metavar="FILE", help="claims that a talk must not make, one a line"
    )
    parser.add_argument(
        "--topic", metavar="TEXT", default="", help="without points, flag a talk that is off it"
    )
    add_analysis_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    assess = partial(
        grading.assess,
        criteria=_criteria(arguments),
        model=grading.load_model(arguments.model) if arguments.model is not None else None,
        language=arguments.language,
        profile=arguments.profile,
        oral_model=arguments.oral_model,
    )
    with started_ahead(assess, arguments.files) as assessments:
        statuses = {
            _report(file, assessment, arguments.json)
            for file, assessment in zip(arguments.files, assessments, strict=True)
        }
    return min(statuses - {0}, default=0)


def _criteria(arguments: Namespace) -> Criteria | None:
    from grading.commands.point_files import read_points

    points, misconceptions = (
        () if path is None else read_points(path)
        for path in (arguments.points, arguments.misconceptions)
    )
    least = arguments.min_points or 0
    if least > len(points):
        cause = f"It asks for {least} points, and --points gives {len(points)}."
        raise grading.BadInput("--min-points", cause)
    if least and all(point.required for point in points):
        points = tuple(replace(point, required=False) for point in points)
    if not (points or misconceptions or arguments.topic):
        return None
    return Criteria(
        points=points, min_points=least, misconceptions=misconceptions, topic=arguments.topic
    )


def _report(file: str, finish: Callable[..., grading.Assessment], as_json: bool) -> int:
    """Returns the exit status that this file calls for."""
    from grading.commands.report import print_report

    try:
        with progress_bar(file) as on_progress:
            assessment = finish(on_progress=on_progress)
    except grading.RefusedRecording as refusal:
        _report_error(file, refusal.cause, as_json)
        return 2
    except (grading.BadInput, grading.ModelsUnavailable):
        raise
    except Exception as fault:
        # One file's fault must not cost a class's batch the rest of its verdicts.
        _report_error(file, f"The analysis failed: {fault!r}", as_json)
        return 1
    if as_json:
        print(json.dumps(assessment.as_dict(), allow_nan=False), flush=True)
    else:
        print_report(assessment)
    return 0


def _report_error(file: str, cause: str, as_json: bool) -> None:
    print(printable(f"{file}: {cause}"), file=sys.stderr)
    if as_json:
        print(json.dumps({"file": file, "error": cause}), flush=True)
