"""Numbers as people type them."""

import re
import unicodedata

EXPONENTS = {"k": "e3", "m": "e6"}
LEADING_GROUP = r"[-+]?[1-9]\d{0,2}"


def _normalised(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).strip().casefold().replace("−", "-")


def is_ambiguous_count(typed: str) -> bool:
    """2.000 is two in English, and two thousand in German."""
    return bool(re.fullmatch(LEADING_GROUP + r"\.\d{3}", _normalised(typed)))


def _without_grouping(text: str) -> str:
    if re.match(LEADING_GROUP + r"([, ]\d{3})+(?![\d,])", text):
        return re.sub("[, ]", "", text)
    if re.fullmatch(LEADING_GROUP + r"(\.\d{3})+(\.\d{3}|,\d+)", text):
        return text.replace(".", "")
    return text


def parse_number(typed: str) -> float:
    """Takes 10,000, 10 000, 1e4 and 10k alike, and 0,5 as a half. A whole number keeps all its digits."""
    text = _without_grouping(_normalised(typed))
    if text.isdecimal():
        return int(text)
    if exponent := EXPONENTS.get(text[-1:]):
        text = text[:-1].strip() + exponent
    return float(text.replace(",", "."))
