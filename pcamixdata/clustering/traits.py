"""The description of a typology, and its wording."""

import numpy as np
import pandas as pd

from pcamixdata.clustering.contrasts import Groups
from pcamixdata.core.table import MISSING_LEVEL
from pcamixdata.errors import quoted

PROBA = 0.05  # as for catdes
LEADING = 5  # traits of a cluster, which are about as many as a name can sum up


def describe(families: list[Groups]) -> pd.DataFrame:
    """Describe clusters by the active variables, and then by any supplementary ones."""
    parts = [
        groups.contrasts(missing_apart=True).assign(supplementary=bool(at))
        for at, groups in enumerate(families)
    ]
    lines = pd.concat(parts, ignore_index=True)
    lines = lines[lines["p_value"] <= PROBA]
    # The two levels of a variable are as strong as each other, and the more frequent comes first.
    v_tests = lines["v_test"].to_numpy()
    lines = lines.take(np.lexsort((-v_tests, -np.abs(v_tests).round(6), lines["group"])))
    return lines.assign(group=lines["group"] + 1).reset_index(drop=True)


def leading_traits(description: pd.DataFrame) -> pd.DataFrame:
    """Keep one line for a variable, and say what a cluster is rather than what it is not."""
    lines = description[description["level"].isna() | (description["v_test"] > 0)]
    lines = lines.drop_duplicates(["group", "variable"]).groupby("group").head(LEADING)
    words = [
        f"{name}: {('high' if v_test > 0 else 'low') if level is None else level.strip()}"
        for name, level, v_test in lines[["variable", "level", "v_test"]].to_numpy()
    ]
    return lines.assign(trait=pd.array(words, str)).reset_index(drop=True)


def nonresponse_notes(traits: pd.DataFrame) -> list[str]:
    """Name each cluster whose strongest active trait is that most of it lacks a value."""
    notes = []
    for number, own in traits[~traits["supplementary"]].groupby("group"):
        is_skipped = (own["level"] == MISSING_LEVEL) & (own["in_group"] > 50)
        if is_skipped.iloc[0]:
            notes.append(
                f"Cluster {number} stands out by non-response more than by any answer: most of it "
                f"has no value for {quoted(own['variable'][is_skipped])}."
            )
    return notes


def trait_table(traits: pd.DataFrame) -> pd.DataFrame:
    """Lay out one cluster's traits for printing."""
    is_number = traits["level"].isna()
    columns = {
        heading: traits[name].map(figure).where(is_number, traits[name].map("{:.1f} %".format))
        for heading, name in [("in cluster", "in_group"), ("overall", "overall")]
    }
    labels = traits["trait"] + np.where(traits["supplementary"], " (supplementary)", "")
    return pd.DataFrame(columns | {"v_test": traits["v_test"].round(1)}).set_axis(labels.tolist())


def figure(value: float) -> str:
    """Write four significant digits, or all the whole digits of a year or a price."""
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e12 else f"{value:.4g}"
