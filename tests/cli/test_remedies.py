"""The library's remedies, worded as the command's options."""

import pytest

from pcamixdata.cli.remedies import word
from pcamixdata.errors import Action, Option

FIT = {"drop", "force", "label", "weight", "weight_type"}


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        (Option("Use {}.", "weight_type", "counts"), "Use --weight-type counts."),
        (Option("Use {}.", "weight_row"), "Use --weight."),
        (Option("Use {}.", "force", True), "Use --force."),
        (Option("Use {}.", "label", False), "Use --no-label."),
    ],
)
def test_an_option_is_spelled_as_it_is_typed(option, expected):
    assert word(option, FIT) == expected


def test_an_option_that_the_command_lacks_is_not_offered():
    assert word(Option("Use {}.", "use", "pairwise"), FIT) == (
        'The command has no option for this, but Python has. Use use="pairwise".'
    )


@pytest.mark.parametrize("action", Action)
def test_only_fit_offers_to_drop_columns(action):
    assert "--drop" in word(action, FIT)
    assert "--drop" not in word(action, {"label"})
