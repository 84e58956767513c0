"""Numbers and names inside sentences."""

from collections.abc import Iterable, Mapping
from math import floor, isfinite, isnan, log10

from clusterreport._util.text import NO_VALUE, short, told_apart, typeset

_LONGEST_INSIDE = 24


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    """Rounding never turns a few into none, or most into all."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def amount(value: float) -> str:
    """To three significant digits, but with every digit before the point."""
    decimals = max(0, 2 - floor(log10(abs(value)))) if value and isfinite(value) else 0
    return typeset(value, f",.{decimals}f" if decimals < 7 and abs(value) < 1e15 else ".2e")


def share(value: float) -> str:
    """Like `percent`, for a share of a value, which may be negative or undefined."""
    if isnan(value):
        return NO_VALUE
    return percent(value) if value >= 0 else f"−{percent(-value)}" if value <= -0.001 else "0%"


def brief_forms(names: Iterable[object]) -> dict[str, str]:
    """How each of the user's names is cut inside a sentence, so that no two look alike."""
    return told_apart(map(str, names), lambda name: short(name, _LONGEST_INSIDE))


def with_short_names(text: str, forms: Mapping[str, str], *names: object) -> str:
    """Only the user's names in `text` are cut, so our words and numbers stay whole."""
    for name in map(str, names):
        text = text.replace(name, forms.get(name, name), 1)
    return text


def quoted(name: object) -> str:
    return f"“{short(name)}”"


def listed(items: Iterable[str], most: int = 4) -> str:
    """Such as "a, b and c", or "a, b and 7 more"."""
    shown = list(items)
    if len(shown) > most:
        shown = [*shown[: most - 1], f"{len(shown) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def sentence(text: str) -> str:
    """Close a reason with one full stop."""
    return text.rstrip(". ") + "."


def cluster_title(label: str, name: str) -> str:
    """The name after the label, by which figures refer to the cluster."""
    return name if name in (label, f"Cluster {label}") else f"{label} · {name}"
