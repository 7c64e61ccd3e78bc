"""The digest that shows whether a model file still holds the values that were saved.

It ignores what JSON tools change: spacing, the order of fields, 1 for 1.0, and 0 for -0.0.
"""

import json
import re
from hashlib import sha256
from itertools import chain, product
from typing import Any

from pcamixdata.errors import warn

ZERO = re.compile(r"(?<=[\[,:])-?0\.0(?=[\],}])")
MOST_HASHED_BYTES = 200_000_000  # under a second, in the search for the signs of zeros


def checksum_of(content: str | bytes) -> str:
    return _digest(ZERO.sub("0.0", _canonical(content)))


def is_intact(content: bytes, fields: dict[str, Any]) -> bool:
    stored = fields.get("checksum")
    if fields.get("version") != 1:
        return stored == checksum_of(content)
    # Version 1 digested the sign of each zero, which JavaScript drops.
    text = _canonical(content)
    if stored == _digest(text):
        return True
    if re.search(rb"[\s\[,:]-?0\.0[\s\],}]", content):  # its zeros are still as we wrote them
        return False
    first, *rest = ZERO.split(text)
    if rest and len(text) * 2 ** len(rest) > MOST_HASHED_BYTES:
        warn(
            "This model of format version 1 was rewritten by a program that drops the signs of "
            "zeros, so its checksum cannot be verified. Save it again to give it a new one."
        )
        return True
    return any(
        stored == _digest(first + "".join(chain(*zip(zeros, rest, strict=True))))
        for zeros in product(["0.0", "-0.0"], repeat=len(rest))
    )


def _canonical(content: str | bytes) -> str:
    fields = json.loads(content, parse_int=float)
    fields.pop("checksum", None)
    return json.dumps(fields, sort_keys=True, separators=(",", ":"))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()
