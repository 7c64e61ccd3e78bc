"""Finding installed fonts for the letters that matplotlib's own font lacks."""

from functools import lru_cache

from matplotlib import rcParams
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font


def families_for(text: str) -> list[str]:
    """Return the style's font families, and after them as many others as this text needs."""
    families = list(rcParams["font.family"])
    if text.isascii():
        return families
    usual = get_font(findfont(FontProperties()))
    lacking = {letter for letter in text if letter > "~" and not usual.get_char_index(ord(letter))}
    return families + _covering(frozenset(lacking))


@lru_cache(maxsize=64)
def _covering(letters: frozenset[str]) -> list[str]:
    upright = [font for font in fontManager.ttflist if font.style == "normal"]
    # Plain sans-serif fonts match the rest of a plot. "Last Resort" draws a box for any letter.
    upright.sort(key=lambda font: ("Sans" not in font.name, "Mono" in font.name, font.name))
    files = {font.name: font.fname for font in upright if not font.name.startswith("Last Resort")}
    families = []
    for family, file in files.items():
        if not letters:
            break
        try:
            font = get_font(file)
        except (OSError, RuntimeError):  # removed since matplotlib listed it, or not scalable
            continue
        if covered := {letter for letter in letters if font.get_char_index(ord(letter))}:
            families.append(family)
            letters -= covered
    return families
