"""`cies assess`"""

import json
import sys
from argparse import Namespace, _SubParsersAction

import grading
from grading.commands.options import add_analysis_options, printable, progress_bar


def add_to(subparsers: _SubParsersAction) -> None:
    about = "Analyse recordings and propose a verdict for each, with its evidence."
    parser = subparsers.add_parser("assess", help=about, description=about)
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument(
        "--model", metavar="DIR", help="a model from `cies train`; without it, default criteria"
    )
    parser.add_argument(
        "--oral-model", metavar="DIR", help="a scorer from `cies oral train`, for the shipped one"
    )
    add_analysis_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    from grading.commands.report import print_report

    model = grading.load_model(arguments.model) if arguments.model is not None else None
    status = 0
    for file in arguments.files:
        try:
            with progress_bar(file) as on_progress:
                assessment = grading.assess(
                    file,
                    model=model,
                    language=arguments.language,
                    profile=arguments.profile,
                    oral_model=arguments.oral_model,
                    on_progress=on_progress,
                )
        except grading.RefusedRecording as refusal:
            status = status or 2
            _report_error(file, refusal.cause, arguments.json)
            continue
        except (grading.BadInput, grading.ModelsUnavailable):
            raise
        except Exception as fault:
            # One file's fault must not cost a class's batch the rest of its verdicts.
            status = 1
            _report_error(file, f"The analysis failed: {fault!r}", arguments.json)
            continue
        if arguments.json:
            print(json.dumps(assessment.as_dict(), allow_nan=False), flush=True)
        else:
            print_report(assessment)
    return status


def _report_error(file: str, cause: str, as_json: bool) -> None:
    print(printable(f"{file}: {cause}"), file=sys.stderr)
    if as_json:
        print(json.dumps({"file": file, "error": cause}), flush=True)
