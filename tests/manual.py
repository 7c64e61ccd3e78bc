"""Runs the examples of the docs, and writes the API reference from the docstrings.

`python tests/manual.py` brings docs/reference.md and docs/images up to date.
"""

import ast
import doctest
import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from itertools import pairwise
from pathlib import Path
from textwrap import dedent

import pandas as pd

import pcamixdata
from pcamixdata.results import families, grouped, recoded
from pcamixdata.results.slots import Slots, slot
from pcamixdata.sklearn import PCAmixTransformer

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = ROOT / "docs" / "reference.md"
SECTIONS = {
    "The R package": "load_gironde splitmix PCAmix PCArot MFAmix predict supvar summary plot "
    "splitgroups recod recodquant recodqual tab_disjonctif_NA",
    "Interpreting and exploring": "select_ndim dimdesc kmeans reconstruct yeojohnson cormix linfit",
    "Files": "read_table read_chunks write_results write_report write_csv save_model load_model",
    "Results": "Result PCAmixResult PCArotResult MFAmixResult "
    "Clusters YeoJohnson Correlations Line",
    "Errors and warnings": "InputError ConstantColumnsError MissingExtraError "
    "UnknownLevelWarning ConvergenceWarning",
}


def run_examples(page):
    """Run a page's commands, then its Python, in the current folder. Return the failures."""
    text = page.read_text("utf-8")
    shutil.copytree(ROOT / "data", "data", dirs_exist_ok=True)
    for command in re.findall(r"^\$ pcamixdata (.*)", text.replace("\\\n", " "), re.MULTILINE):
        subprocess.run([sys.executable, "-m", "pcamixdata", *shlex.split(command)], check=True)
    examples = doctest.DocTestParser().get_doctest(
        text.replace("```", ""), {}, page.name, str(page), 0
    )
    with pd.option_context("display.width", 100, "display.max_columns", 20):
        return doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples).failed


def reference():
    sections = {
        title: [getattr(pcamixdata, name) for name in names.split()]
        for title, names in SECTIONS.items()
    }
    sections["Parts of results"] = [
        *(families.Individuals, families.Columns, families.Categoricals, families.Points),
        *(grouped.GroupTables, recoded.Standardized, recoded.Recoded),
        type(pcamixdata.splitmix({"x": [1]})),
        type(pcamixdata.splitgroups({"x": [1]}, [1])),
        type(pcamixdata.load_gironde()),
    ]
    sections["pcamixdata.sklearn"] = [PCAmixTransformer]
    parts = [
        "# API reference",
        "This page is made from the docstrings, by `python tests/manual.py`.",
    ]
    for title, members in sections.items():
        parts += [f"## {title}", *map(_entry, members)]
    return "\n\n".join(parts) + "\n"


def _entry(member):
    parts = [f"### {member.__name__}"]
    if inspect.isfunction(member) or member is PCAmixTransformer:
        parts.append(f"```python\n{_call(member)}\n```")
    description, *rest = re.split(r"\n+(\w+)\n-{3,}\n", inspect.getdoc(member))
    parts.append(description)
    for heading, body in zip(rest[::2], rest[1::2], strict=True):
        if heading != "Examples":
            items = re.findall(r"^(\S.*)((?:\n .*)*)", body, re.MULTILINE)
            parts.append(f"{heading}:\n\n" + _bullets(items))
    if inspect.isclass(member) and (own := list(_members(member))):
        parts.append(_bullets(own))
    return "\n\n".join(parts)


def _bullets(items):
    lines = (f"- `{name}`: {' '.join(text.split())}" for name, text in items)
    return "\n".join(line.removesuffix(": ") for line in lines)


def _call(function):
    signature = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    return function.__name__ + str(inspect.Signature(bare)).replace("self, ", "")


def _members(cls):
    """List what a class adds. The slots that all analyses share are listed once, under Result."""
    is_analysis = issubclass(cls, pcamixdata.Result)
    bases = [cls] if is_analysis or not issubclass(cls, Slots) else cls.__mro__[::-1]
    for base in bases:
        for name, member in vars(base).items():
            if isinstance(member, slot) or (isinstance(member, property) and name[0] != "_"):
                yield name, member.__doc__
            elif base is cls and inspect.isfunction(member) and name[0] != "_":
                yield _call(member), member.__doc__
    if not issubclass(cls, Slots):
        body = ast.parse(dedent(inspect.getsource(cls))).body[0].body
        for field, note in pairwise(body):
            if isinstance(field, ast.AnnAssign):
                yield field.target.id, note.value.value


if __name__ == "__main__":
    from tempfile import TemporaryDirectory

    os.environ["MPLBACKEND"] = "Agg"
    REFERENCE.write_text(reference(), "utf-8")
    with TemporaryDirectory() as folder, chdir(folder):
        for page in PAGES:
            run_examples(page)
        for image in Path().glob("*.png"):
            (ROOT / "docs" / "images" / image.name).write_bytes(image.read_bytes())
