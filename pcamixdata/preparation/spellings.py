"""Telling the stray spellings of a level from different levels."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

# Typographic dashes and apostrophes become plain ones, and characters of no width go.
PLAIN_MARKS = str.maketrans("\u2010\u2013\u2014\u2212\u2018\u2019", "----''", "\u200b\ufeff\xad")
# A space matters only between digits, and a hyphen does not matter between words.
SPACING = re.compile(r"(?<!\d) | (?!\d)|(?<=[^\W\d]{2})-(?=[^\W\d]{2})")
GENOTYPE = re.compile(r"(([a-z])/?\2)+")
# Columns in which a single letter is an answer, whatever its case.
INITIALS = ({"m", "f"}, {"y", "n"}, {"t", "f"})
# In codes shorter than this, such as mW and MW, case may carry the meaning.
SHORTEST_WORD = 3


def tidy(text: str) -> str:
    """Remove the differences of Unicode form, spacing and final punctuation."""
    spaced = " ".join(unicodedata.normalize("NFKC", text).translate(PLAIN_MARKS).split())
    return SPACING.sub("", spaced.rstrip(".,;") or spaced)


def spelling_key(text: str) -> str:
    """Return what all spellings of a level have in common."""
    return tidy(text).casefold()


def find_strays(cells: Mapping[str, int]) -> tuple[dict[str, str], list[list[str]]]:
    """Map each stray spelling to the usual one, and list the sets that may or may not be one level.

    `cells` counts the cells of each text in a column.
    """
    groups: dict[str, list[str]] = defaultdict(list)
    # The usual spelling comes first: unpadded, then the most frequent, then the shortest.
    for text in sorted(cells, key=lambda t: (t != t.strip(), -cells[t], len(t), t)):
        groups[spelling_key(text)].append(text)
    are_initials = any(groups.keys() <= initials for initials in INITIALS)
    strays, doubts = {}, []
    for key, texts in groups.items():
        if len(texts) == 1:
            continue
        by_case: dict[str, str] = {}
        for text in texts:
            by_case.setdefault(tidy(text), text)
        matters = False if are_initials else _case_matters(key, list(by_case))
        if matters is None:
            doubts.append(list(by_case.values()))
        for text in texts:
            usual = texts[0] if matters is False else by_case[tidy(text)]
            if text != usual:
                strays[text] = usual
    return strays, doubts


def _case_matters(key: str, forms: list[str]) -> bool | None:
    """Whether forms that differ only by case are different levels. None if that cannot be told."""
    if len(forms) == 1:
        return False
    if GENOTYPE.fullmatch(key):
        has_heterozygote = any(not form.isupper() and not form.islower() for form in forms)
        return True if has_heterozygote else None
    letters = sum(map(str.isalpha, key))
    is_ordinary = all(form.isupper() or form.islower() or form.istitle() for form in forms)
    return False if letters >= SHORTEST_WORD or (letters > 1 and is_ordinary) else None
