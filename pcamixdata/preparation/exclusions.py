"""Which columns are not variables, and why."""

import datetime
import re

import numpy as np
import pandas as pd

from pcamixdata.preparation.amounts import has_digit
from pcamixdata.preparation.summaries import NumberSummary, ValueCounts
from pcamixdata.tables.columns import LEVEL_TYPES

EMPTY, IDENTIFIER, DATES, FREE_TEXT = "empty", "an identifier", "dates or times", "free text"
NOT_VALUES = "neither numbers nor levels"

# A column whose numbers differ by no more than this share of their size differs by rounding alone.
ROUNDING = 64 * np.finfo(float).eps

# These match a name's words, in lower case and with single spaces.
NAMED_IDENTIFIER = re.compile(
    r"(.* )?(id|[hpu]id|uuid|guid|identifier|identifiant)( (no|nr|num|number|code))?|id .*"
    r"|(case|subj|subject|patient|person|resp|respondent|response|participant|record|row|serial"
    r"|user|student|customer|household|hh|obs|seq|sample) ?(id|no|nr|num|number)"
    r"|idno|idnum|idcode|subject|subj|patient|participant|respondent|seqn|zip ?(code)?|fips"
    # Names such as schoolid, but not words such as paid, acid, lipid and steroid.
    r"|(?!.*(a|ac|anc|lip|rap|val|sol|[lqu]u|hum|m|v|b|k|o|[bg]r)id$)[a-z]{2,}id|famid"
)
ROW_LABELS = re.compile(r"id|unnamed 0|row ?names?|index level 0")
MAYBE_IDENTIFIER = re.compile(r"(.* )?(no|nr|code|key)|index|case|obs|row|record|serial|\w*id")
NAMED_MEASURE = re.compile(
    r"(.* )?(year|yr|jahr|ann[eé]e|año|age|âge|alter|edad|time|t|day|week|month|quarter|hour"
    r"|minute|second|period|trend|rank|ranking|rang|place|position|dose|depth|size|count|score"
    r"|grade|temp|temperature|distance|height|weight|length|wavelength|speed|percent)s?( .*)?"
)
WORD = re.compile(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])|\d+")
# Codes such as party_id have up to this many values, and are variables.
MOST_CODES = 12
# Fewer rows than this may well have been ranked 1, 2, 3 and so on.
SHORTEST_COUNTER = 21
# Whole numbers that never repeat, where chance would give this many ties, were handed out.
# Less evidence will do under a name such as "case".
LEAST_EXPECTED_TIES, LEAST_EXPECTED_TIES_IF_NAMED = 20, 4
YEARS = (1500, 2100)
# Dates written as 20240301, and as a spreadsheet's count of days, from 1982 to 2064.
DATE_RANGES = ((1900_01_01, 2100_12_31), (30_000, 60_000))
NAMED_DATE = re.compile(r"(.* )?((start|end|birth)?date|datum|fecha)( .*)?|day|time ?(stamp)?")

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|[a-z]{3,4}|[-+]\d\d:?(\d\d)?)?"
DATE = re.compile(
    r"([a-z]{3,9},? )?(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?"
    r"|\d{4}[- ]?q[1-4]|q[1-4][- ]\d{4}"
    rf"|\d{{4}}[-/](0[1-9]|1[0-2])|\d{{4}}年\d\d?月\d\d?日|\d\d?\.? [^\W\d]{{3,}}\.? \d{{4}}"
    rf"|(\d\d?[- ]?)?{_MONTH}[- ]?(\d\d?(st|nd|rd|th)?,? )?\d\d(\d\d)?)(,?[ t]{_TIME})?|{_TIME}",
    re.IGNORECASE,
)
DATE_TYPES = (datetime.date, datetime.time, pd.Period, np.datetime64)
# The share that counts as all, which allows for a few slips and duplicates.
NEARLY_ALL = 0.9
# Two cells that differ are no sign of an identifier.
LEAST_NAMES = 3
# This many values that occur once each show an open question, beside answers such as "none".
LEAST_OPEN_ANSWERS = 20
# No list of options has this many that are chosen once each.
LEAST_TYPED_ANSWERS = 500
SENTENCE_WORDS = 4


def words_of(name: str) -> str:
    """Split a name such as RespondentID or respondent_id into "respondent id"."""
    return " ".join(WORD.findall(name)).lower()


def why_not_numeric(name: str, column: NumberSummary) -> str | None:
    if not column.cells:
        return EMPTY
    span = column.high - column.low
    if span <= ROUNDING * abs(column.high) + 1e-300:
        return f"constant at {column.high:.12g}"
    if name == "Unnamed: 0":
        return IDENTIFIER
    if column.is_whole and column.low >= 0:
        words = words_of(name)
        has_many = span >= min(MOST_CODES, column.cells - 1)
        if ROW_LABELS.fullmatch(words) or (has_many and NAMED_IDENTIFIER.fullmatch(words)):
            return IDENTIFIER
    is_in_range = any(first <= column.low <= column.high <= last for first, last in DATE_RANGES)
    if is_in_range and NAMED_DATE.fullmatch(words_of(name)):
        return DATES
    return None


def is_identifier_if_unique(name: str, column: NumberSummary) -> bool:
    """Whether numbers are an identifier's, provided that none of them repeats."""
    span = column.high - column.low + 1
    if not column.is_whole or column.low < 0 or span < column.cells:
        return False
    words = words_of(name)
    if NAMED_MEASURE.fullmatch(words) or YEARS[0] <= column.low <= column.high <= YEARS[1]:
        return False
    counts_rows = span == column.cells and column.low <= 1
    ties = column.cells**2 / (2 * span)
    if MAYBE_IDENTIFIER.fullmatch(words):
        return counts_rows or ties >= LEAST_EXPECTED_TIES_IF_NAMED
    return (counts_rows and column.cells >= SHORTEST_COUNTER) or ties >= LEAST_EXPECTED_TIES


def without_ranks(unique: dict[str, NumberSummary], columns: list[str]) -> list[str]:
    """Pick the identifiers among numbers that never repeat.

    A table needs one row counter. Several later columns that count from 1 are ranks.
    """
    ranks = [
        name
        for name, column in unique.items()
        if (column.low, column.high) == (1, column.cells)
        and name != columns[0]
        and not MAYBE_IDENTIFIER.fullmatch(words_of(name))
    ]
    return [name for name in unique if len(ranks) < 2 or name not in ranks]


def why_not_levels(column: ValueCounts) -> str | None:
    """Judge by the type of most cells, as a sheet may have turned a few into dates."""
    odd = [value for value in column.counts if not isinstance(value, LEVEL_TYPES)]
    if 2 * sum(column.counts[value] for value in odd) <= column.counts.total():
        return None
    return DATES if any(isinstance(value, DATE_TYPES) for value in odd) else NOT_VALUES


def why_not_categorical(
    name: str, column: ValueCounts, is_declared: bool, is_pooled: bool
) -> str | None:
    """Judge by the cells' texts.

    A category dtype says that a few dates are levels, and pooling that rare levels are expected.
    """
    texts = column.texts
    has_many = len(texts) > MOST_CODES
    n_dates = sum(bool(DATE.fullmatch(text.strip())) for text in texts)
    if n_dates >= NEARLY_ALL * len(texts) and (has_many or not is_declared):
        return DATES
    single = [text for text, count in texts.items() if count == 1]
    are_sentences = sum(len(text.split()) for text in single) >= SENTENCE_WORDS * len(single) > 0
    if len(texts) >= max(LEAST_NAMES, NEARLY_ALL * texts.total()):
        return FREE_TEXT if are_sentences else IDENTIFIER
    if len(single) >= LEAST_OPEN_ANSWERS and 2 * len(single) > len(texts):
        is_varied = 2 * len(single) > texts.total() or len(single) >= LEAST_TYPED_ANSWERS
        if are_sentences or (is_varied and not is_pooled):
            return FREE_TEXT if are_sentences else "most of its values occur once"
    words = words_of(name)
    # A subject may be "p17", or "History".
    are_codes = has_many and all(map(has_digit, texts))
    if ROW_LABELS.fullmatch(words) or (are_codes and NAMED_IDENTIFIER.fullmatch(words)):
        return IDENTIFIER
    return None
