"""Numbers and lists as people read them."""

import time
from collections.abc import Sequence


def quantity(number: float) -> str:
    """950, 12.5 k, 1.3 M"""
    for size, suffix in ((1e9, " G"), (1e6, " M"), (1e3, " k")):
        if abs(number) >= size * 0.9995:
            return signed(f"{number / size:.3g}{suffix}")
    return signed(f"{number:.3g}")


def figure(number: float, beside: float = 0) -> str:
    """To the precision that matters for a score or a rate, or for a larger one `beside` it: 0.882, 12.5, 412"""
    size = max(abs(number), beside)
    if size >= 100:
        decimals = 0
    elif size >= 2:
        decimals = 1
    else:
        decimals = 3
    return signed(f"{number:,.{decimals}f}")


def between(interval: Sequence[float] | None) -> str:
    if not interval:
        return "–"
    largest = max(map(abs, interval))
    return " to ".join(figure(end, largest) for end in interval)


def date_of(timestamp: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(timestamp))


def signed(text: str) -> str:
    return "−" + text[1:] if text.startswith("-") else text


def duration(seconds: float) -> str:
    """0:21, 12:05, 3:00:00"""
    minutes, second = divmod(round(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def ago(seconds: float) -> str:
    for size, unit in ((86_400, "d"), (3600, "h"), (60, "min")):
        if seconds >= size:
            return f"{seconds // size:.0f} {unit} ago"
    return "just now"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def listed(words: Sequence[str]) -> str:
    """Ana, Bo and Cy"""
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} and {words[-1]}"


def label(name: str) -> str:
    """`win_rate` as "win rate"."""
    return name.replace("_", " ")
