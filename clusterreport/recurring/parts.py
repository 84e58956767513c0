"""What a batch is made of: files, or the groups of a column, each with a name that is safe in a path."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from clusterreport import limits
from clusterreport._util.numeric import Integers
from clusterreport.data.readers.objects import InputTable, open_table
from clusterreport.errors import InputError
from clusterreport.settings import Settings

_NO_VALUE = "(no value)"
_LONGEST_BYTES = 80
_RESERVED = re.compile(r"(index|con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Part:
    label: str  # as the user knows it
    name: str  # for {name}
    file: Path
    whole: InputTable | None = None  # for a group: the file's table,
    rows: Integers | None = None  # and the group's places in it

    @property
    def table(self) -> InputTable | None:
        if self.whole is None:
            return None
        cells = None if self.whole.anndata is None else self.whole.anndata[self.rows]
        return replace(self.whole, frame=self.whole.frame.iloc[self.rows], anndata=cells)


def file_parts(files: Sequence[Path]) -> list[Part]:
    files = list({file.resolve(): file for file in files}.values())
    limits.refuse_above(len(files), limits.MAX_BATCH_REPORTS, "files in a batch", "Run several batches.")
    names = safe_names([file.stem for file in files], list(map(str, files)))
    return [Part(str(file), name, file) for file, name in zip(files, names, strict=True)]


def group_parts(file: Path, column: str, settings: Settings) -> list[Part]:
    whole = open_table(file, settings)
    by = whole.column(column, "by")
    if by.hasnans:
        # NA may be North America. Even as a gap, it makes a group as good as any other.
        by = open_table(file, settings, keeps_na=True).column(column, "by")
    codes, values = pd.factorize(by.map(_label, na_action="ignore"), sort=True)
    advice = "Give a column with fewer values."
    limits.refuse_above(len(values), limits.MAX_BATCH_REPORTS, f"groups of {column!r}", advice)
    if not len(values):
        raise InputError(f"The column {column!r} is empty. Give a column that names each row's group.")
    groups = [(label, np.flatnonzero(codes == code)) for code, label in enumerate(values)]
    groups += [(_NO_VALUE, np.flatnonzero(codes < 0))] if (codes < 0).any() else []
    labels = [label for label, _ in groups]
    names = safe_names(labels, [*values, ""][: len(groups)])
    return [Part(label, name, file, whole, rows) for (label, rows), name in zip(groups, names, strict=True)]


def _label(value: object) -> str:
    """A gap turns a column of whole numbers into floats, which must not rename its groups."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def safe_names(wanted: Sequence[str], identities: Sequence[str]) -> list[str]:
    """A name that had to change, or that clashes, gains a digest of its identity.

    A counter would depend on the other parts, and so hand one part's history to another.
    """
    slugs = [_slug(text) for text in wanted]
    untouched = Counter(_folded(text) for text, slug in zip(wanted, slugs, strict=True) if text == slug)
    names = []
    for text, slug, identity in zip(wanted, slugs, identities, strict=True):
        is_fit = slug and slug == text and untouched[_folded(text)] == 1 and not _RESERVED.fullmatch(slug)
        digest = hashlib.sha256(identity.encode(errors="backslashreplace")).hexdigest()[:8]
        names.append(slug if is_fit else f"{slug.replace('.', '-')}-{digest}".lstrip("-"))
    return names


def _slug(text: str) -> str:
    short = re.sub(r"[^\w .-]+", "-", text).encode()[:_LONGEST_BYTES].decode(errors="ignore")
    return short.strip(" .-")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
