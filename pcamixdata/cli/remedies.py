"""The library's remedies, in the command's words."""

from collections.abc import Collection
from shlex import quote

from pcamixdata.errors import Action, Option, Remedy

# The library's arguments that the command knows under another name.
RENAMED = {"weight_row": "weight", "dim": "rotate"}
ACTIONS = {
    Action.DROP: "Leave such columns out with --drop.",
    Action.LABEL: (
        "Pass it to --label or --drop. If these really are its levels, pass it to --categorical."
    ),
    Action.CONVERT: (
        "Correct it in the file, name its marks for missing values with --na, or pass it to "
        "--drop. If these really are its levels, pass it to --categorical."
    ),
}


def word(remedy: Remedy, options: Collection[str]) -> str:
    """Word a remedy for a command that has these `options`, under the names that argparse uses."""
    if isinstance(remedy, Action):
        return ACTIONS[remedy] if "drop" in options else "Correct it in the file."
    if not isinstance(remedy, Option):
        return remedy
    name = RENAMED.get(remedy.name, remedy.name)
    if name not in options:
        return f"The command has no option for this, but Python has. {remedy}"
    flag = name.replace("_", "-")
    if isinstance(remedy.value, bool):
        return remedy.advice.format(f"--{flag}" if remedy.value else f"--no-{flag}")
    value = "" if remedy.value is None else f" {quote(str(remedy.value))}"
    return remedy.advice.format(f"--{flag}{value}")
