"""The command's options."""

import re
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from typing import Any, NoReturn

from pcamixdata import __version__
from pcamixdata.cli.commands import run_fit, run_predict
from pcamixdata.files.atomic import expanded
from pcamixdata.files.datasets import gironde_path
from pcamixdata.tables.new_rows import UNKNOWN_RULES


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"pcamixdata: error: {message}. See '{self.prog} --help'.\n")


class AddColumns(Action):
    def __call__(self, _: Any, given: Namespace, values: Any, option: Any = None) -> None:
        names = [name for value in values for name in _columns(value)]
        setattr(given, self.dest, list(dict.fromkeys([*getattr(given, self.dest), *names])))


def _columns(text: str) -> list[str]:
    r"""Split a,b. The comma in "Weight, kg" is part of a name, and so is one written \,."""
    return [name.replace("\\,", ",") for name in re.split(r"(?<!\\),(?! )", text) if name]


def _group(text: str) -> tuple[str, list[str]]:
    name, _, columns = text.partition("=")
    if not (name and columns):
        raise ArgumentTypeError(f"expected NAME=COLUMN,COLUMN but got {text!r}")
    return name, _columns(columns)


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"expected a whole number above zero but got {text!r}")
    return int(text)


def build_parser() -> ArgumentParser:
    parser = Parser(prog="pcamixdata", description="Analyse tables of numbers and categories.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="{fit,predict,demo}")

    fit = commands.add_parser("fit", help="analyse a file; write tables, plots and a report")
    fit.add_argument("file", type=expanded, metavar="FILE", help="CSV, TSV, xlsx or Parquet")
    fit.add_argument(
        "--out", type=expanded, required=True, metavar="DIR", help="the folder to write"
    )
    _add_fit_options(fit)

    predict = commands.add_parser("predict", help="score new rows with a saved model")
    predict.add_argument("model", type=expanded, metavar="MODEL", help="a model.json")
    predict.add_argument("file", type=expanded, metavar="FILE", help="the new rows")
    predict.add_argument("--out", type=expanded, metavar="CSV", help="default: standard output")
    predict.add_argument(
        "--unknown",
        choices=UNKNOWN_RULES,
        default="warn",
        help="what to do about levels that the fit never saw (default: warn)",
    )
    predict.add_argument("--force", action="store_true", help="overwrite any file at --out")
    _add_reading_options(predict)
    predict.set_defaults(run=run_predict)

    demo = commands.add_parser("demo", help="run fit on the bundled housing table")
    demo.add_argument(
        "--out",
        type=expanded,
        default="pcamixdata-demo",
        metavar="DIR",
        help="default: %(default)s",
    )
    _add_fit_options(demo)
    demo.set_defaults(file=gironde_path("housing"))
    return parser


def _add_fit_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the analysis").add_argument
    columns: dict[str, Any] = {"action": AddColumns, "nargs": "+", "default": [], "metavar": "COL"}
    add("--ndim", type=_count, default=5, metavar="N", help="axes to keep (default: 5)")
    add("--rotate", type=_count, metavar="N", help="rotate the first N axes")
    add("--drop", **columns, help="columns to leave out")
    add("--categorical", **columns, help="columns to take as categories, whatever they hold")
    add("--supplementary", **columns, help="columns to place on the axes without fitting them")
    add(
        "--group",
        type=_group,
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME=COL,COL",
        help="groups of columns, for MFAmix",
    )
    add("--weight", metavar="COL", help="the column of row weights")
    add("--color", metavar="COL", help="colour the rows by this column, which may be dropped")
    add("--clusters", type=_count, metavar="K", help="sort the rows into K clusters")
    add("--cluster-ndim", type=_count, metavar="N", help="axes to cluster on (default: to 85 %%)")
    add("--workbook", action="store_true", help="also write the tables to results.xlsx")
    add("--force", action="store_true", help="overwrite files that are not ours, or were edited")
    _add_reading_options(parser)
    parser.set_defaults(run=run_fit)


def _add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    add("--label", metavar="COL", help="the row labels (default: a first column of unique names)")
    add("--no-label", dest="label", action="store_const", const=False, help="number the rows")
    add("--sheet", help="the sheet of a workbook")
    add("--sep", help="the separator (default: detected)")
    add("--decimal", help="the decimal mark (default: detected)")
    add("--encoding", help="the text encoding (default: detected)")
    add("--chunksize", type=_count, metavar="ROWS", help="hold only this many rows at a time")
