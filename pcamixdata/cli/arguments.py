"""The command's options."""

import re
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from typing import Any, NoReturn, get_args

from pcamixdata import __version__
from pcamixdata.cli.fit import run_fit
from pcamixdata.cli.predict import run_predict
from pcamixdata.core.table import WeightType
from pcamixdata.files.atomic import expanded
from pcamixdata.files.datasets import gironde_path
from pcamixdata.preparation.choices import MissingRule
from pcamixdata.tables.new_rows import UNKNOWN_RULES


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"pcamixdata: error: {message}. See '{self.prog} --help'.\n")


class AddColumns(Action):
    def __call__(self, _: Any, given: Namespace, values: Any, option: Any = None) -> None:
        names = [name for value in values for name in _split(value)]
        setattr(given, self.dest, list(dict.fromkeys([*getattr(given, self.dest), *names])))


class AddScales(Action):
    """Collect q1,q2=low,high as each column's levels, or None where it has its own order."""

    def __call__(self, _: Any, given: Namespace, values: Any, option: Any = None) -> None:
        scales = dict(getattr(given, self.dest) or {})
        for value in values:
            names, _, levels = value.partition("=")
            scales |= dict.fromkeys(_split(names), _split(levels) or None)
        setattr(given, self.dest, scales)


COLUMNS: dict[str, Any] = {"action": AddColumns, "nargs": "+", "default": [], "metavar": "COL"}
SEVERAL: dict[str, Any] = {"action": "extend", "nargs": "+", "default": []}


def _split(text: str) -> list[str]:
    r"""Split a,b. The comma in "Weight, kg" is part of a name, and so is one written \,."""
    return [name.replace("\\,", ",") for name in re.split(r"(?<!\\),(?! )", text) if name]


def _group(text: str) -> tuple[str, list[str]]:
    name, _, columns = text.partition("=")
    if not (name and columns):
        raise ArgumentTypeError(f"expected NAME=COLUMN,COLUMN but got {text!r}")
    return name, _split(columns)


def _count(text: str, least: int = 1) -> int:
    if not text.isdecimal() or int(text) < least:
        raise ArgumentTypeError(f"expected a whole number of at least {least} but got {text!r}")
    return int(text)


def _count_or_auto(text: str) -> int | str:
    return text if text == "auto" else _count(text)


def _share(text: str) -> float:
    if not re.fullmatch(r"0|0?\.[0-9]+", text):
        raise ArgumentTypeError(f"expected a share below 1, such as 0.05, but got {text!r}")
    return float(text)


def build_parser() -> ArgumentParser:
    parser = Parser(prog="pcamixdata", description="Analyse tables of numbers and categories.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="{fit,predict,demo}")

    fit = commands.add_parser("fit", help="analyse a file; write tables, plots and a report")
    add = fit.add_argument
    add("file", type=expanded, metavar="FILE", help="CSV, a workbook, Parquet, R, SPSS or Stata")
    add("--out", type=expanded, required=True, metavar="DIR", help="the folder to write")
    _add_fit_options(fit)

    predict = commands.add_parser("predict", help="score new rows with a saved model")
    add = predict.add_argument
    add("model", type=expanded, metavar="MODEL", help="a model.json")
    add("file", type=expanded, metavar="FILE", help="the new rows")
    add("--out", type=expanded, metavar="CSV", help="default: standard output")
    add("--force", action="store_true", help="overwrite that file, whatever it holds")
    unknown = "what to do about levels that the fit never saw (default: warn)"
    add("--unknown", choices=UNKNOWN_RULES, default="warn", help=unknown)
    _add_reading_options(predict, "reading the file (default: as the model's file was read)")
    predict.set_defaults(run=run_predict)

    demo = commands.add_parser("demo", help="run fit on the bundled housing table")
    add = demo.add_argument
    add("--out", type=expanded, default="pcamixdata-demo", metavar="DIR", help="(%(default)s)")
    _add_fit_options(demo)
    demo.set_defaults(file=gironde_path("housing"))
    return parser


def _add_fit_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--force", action="store_true", help="overwrite files even if they are yours, or edited")
    add("--workbook", action="store_true", help="also write the tables to results.xlsx")

    add = parser.add_argument_group("the analysis").add_argument
    add("--ndim", type=_count, default=5, metavar="N", help="axes to keep (default: 5)")
    add("--rotate", type=_count, metavar="N", help="rotate the first N axes")
    add("--supplementary", **COLUMNS, help="columns to place on the axes without fitting them")
    add("--group", type=_group, **SEVERAL, metavar="NAME=COL,COL", help="groups, for MFAmix")
    add("--weight", metavar="COL", help="the column of row weights")
    add("--weight-type", choices=get_args(WeightType), help="what they are (default: sampling)")
    add("--color", metavar="COL", help="colour the rows by this column, which may be dropped")
    add("--clusters", type=_count_or_auto, metavar="K|auto", help="sort the rows into clusters")
    add("--cluster-ndim", type=_count, metavar="N", help="axes to cluster on (default: all kept)")

    add = parser.add_argument_group("preparing the table").add_argument
    add("--drop", **COLUMNS, help="columns to leave out")
    add("--categorical", **COLUMNS, help="columns to take as categories, exactly as typed")
    add(
        "--ordinal",
        action=AddScales,
        nargs="*",
        metavar="COL=LOW,HIGH",
        help="score these columns' levels 1, 2, ...; alone, those of all ordered categories",
    )
    missing = "leave missing values to the fit (the default), make them a level, or impute them"
    add("--missing", choices=get_args(MissingRule), default="keep", help=missing)
    add("--ncp", type=partial(_count, least=0), metavar="N", help="axes to impute by (default: 2)")
    add("--pool", type=_share, metavar="SHARE", help="merge rarer levels into (other)")
    add("--yeojohnson", action="store_true", help="make skewed numbers more symmetric")

    _add_reading_options(parser, "reading the file (default: detected)")
    parser.set_defaults(run=run_fit)


def _add_reading_options(parser: ArgumentParser, title: str) -> None:
    add = parser.add_argument_group(title).add_argument
    add("--label", metavar="COL", help="the column of row labels")
    add("--no-label", dest="label", action="store_const", const=False, help="number the rows")
    add("--header", type=partial(_count, least=0), metavar="N", help="the lines of header, or 0")
    add("--na", **SEVERAL, metavar="MARK", help="more marks of a missing value, such as -99")
    add("--sheet", help="the sheet of a workbook, or the data frame of an R file")
    add("--sep", help="the separator")
    add("--decimal", help="the decimal mark")
    add("--encoding", help="the text encoding")
    add("--chunksize", type=_count, metavar="ROWS", help="hold only this many rows at a time")
