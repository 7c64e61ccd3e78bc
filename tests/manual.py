"""Runs the examples of the docs, and writes the API reference from the docstrings.

`python tests/manual.py` brings docs/reference.md and docs/images up to date.
"""

import dataclasses
import doctest
import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pandas as pd
from docstring_parser import DocstringStyle, parse, parse_from_object

import pcamixdata
from pcamixdata.interpret.bootstrap import Interval
from pcamixdata.results import families, grouped, recoded
from pcamixdata.results.slots import Slots, slot
from pcamixdata.sklearn import PCAmixTransformer

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NUMPYDOC = DocstringStyle.NUMPYDOC
REFERENCE = ROOT / "docs" / "reference.md"
SECTIONS = {
    "PCAmixdata": "splitmix PCAmix PCArot MFAmix predict supvar summary plot "
    "splitgroups recod recodquant recodqual tab_disjonctif_NA",
    "Example data": "load_gironde load_decathlon load_wine load_flower load_vnf",
    "Before a fit": "prepare imputeFAMD estim_ncpFAMD yeojohnson cormix linfit",
    "Interpreting the axes": "parallel_analysis select_ndim dimdesc loadings bootstrap flip "
    "reconstruct",
    "Clusters of rows": "HCPC kmeans catdes",
    "Clusters of variables": "hclustvar cutreevar kmeansvar stability selvar mixedVarSim",
    "Files": "read_table read_chunks write_results write_report write_csv save_model load_model",
    "Results": "Result PCAmixResult PCArotResult MFAmixResult MFArotResult Prepared Imputed "
    "NcpEstimate YeoJohnson Correlations Line ParallelAnalysis Bootstrap Clusters VariableTree "
    "VariablePartition Stability",
    "Errors and warnings": "InputError ConstantColumnsError MissingExtraError "
    "UnknownLevelWarning ConvergenceWarning",
}
# Of a result's methods, these are for users. The others serve the package's own folders.
METHODS = {"transform", "replicates", "partial_scores"}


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
        *(grouped.GroupTables, recoded.Standardized, recoded.Recoded, Interval),
        type(pcamixdata.splitmix({"x": [1]})),
        type(pcamixdata.splitgroups({"x": [1]}, [1])),
        type(pcamixdata.load_gironde()),
    ]
    sections["pcamixdata.sklearn"] = [PCAmixTransformer]
    parts = [
        "# API reference",
        "Import every name from `pcamixdata`. In Python, `help(PCAmix)` shows the same text.",
    ]
    for title, members in sections.items():
        parts += [f"## {title}", *map(_entry, members)]
    return "\n\n".join(parts) + "\n"


def _entry(member):
    parts, docstring = [f"### {member.__name__}"], parse(inspect.getdoc(member), NUMPYDOC)
    if inspect.isfunction(member) or member is PCAmixTransformer:
        parts.append(f"```python\n{_call(member)}\n```")
    parts.append(docstring.description.strip())
    for heading, kind in [("Parameters", "param"), ("Attributes", "attribute")]:
        if items := [(p.arg_name, p.description) for p in docstring.params if p.args[0] == kind]:
            parts.append(f"{heading}:\n\n{_bullets(items)}")
    if returned := docstring.returns:
        parts.append(f"Returns:\n\n{_bullets([(returned.type_name, returned.description)])}")
    if inspect.isclass(member) and (own := dict(_members(member))):
        parts.append(_bullets(own.items()))
    if examples := [
        text for e in docstring.examples for text in (e.snippet, e.description) if text
    ]:
        parts.append("\n".join(["```pycon", *examples, "```"]))
    return "\n\n".join(parts)


def _bullets(items):
    lines = (f"- `{name}`: {' '.join((text or '').split())}" for name, text in items)
    return "\n".join(line.removesuffix(": ") for line in lines)


def _call(function):
    signature = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    return function.__name__ + str(inspect.Signature(bare)).replace("self, ", "")


def _members(cls):
    """List what a class adds. The slots that all analyses share are listed once, under Result."""
    adds_to_result = issubclass(cls, pcamixdata.Result) and cls is not pcamixdata.Result
    for base in [cls] if adds_to_result or cls is PCAmixTransformer else cls.__mro__:
        for name, member in vars(base).items():
            is_for_users = name in METHODS or (cls is PCAmixTransformer and name[0] != "_")
            if isinstance(member, slot if issubclass(cls, Slots) else property):
                yield name, member.__doc__
            elif inspect.isfunction(member) and is_for_users and member.__doc__:
                yield _call(member), parse(member.__doc__).short_description
    if dataclasses.is_dataclass(cls) and not issubclass(cls, Slots):
        yield from ((field.arg_name, field.description) for field in parse_from_object(cls).params)


if __name__ == "__main__":
    from tempfile import TemporaryDirectory

    os.environ["MPLBACKEND"] = "Agg"
    REFERENCE.write_text(reference(), "utf-8")
    with TemporaryDirectory() as folder, chdir(folder):
        for page in set(PAGES) - {REFERENCE}:
            run_examples(page)
        for image in Path().glob("*.png"):
            (ROOT / "docs" / "images" / image.name).write_bytes(image.read_bytes())
