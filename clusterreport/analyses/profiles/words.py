"""The words that set a cluster's texts apart. None may lead back to one person or one text."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import rel_entr

from clusterreport._util.numeric import Flags, Floats, Integers
from clusterreport.analyses.profiles.columns import FEWEST_ROWS
from clusterreport.data.columns.known_words import NAMES, TITLES
from clusterreport.geometry.sampling import sample_rows

MOST_WORDS = 8
_WORDS_IN_NAME = 3
_ROWS, _ROWS_PER_CLUSTER, _CHARACTERS = 20_000, 100, 5_000
_LEAST_SHARE, _LEAST_RATIO = 0.05, 2  # of the cluster's texts, and against the share of the other texts
_CHANCE = 0.05
# Addresses, links, handles, and anything with a digit in it, such as an account number.
_CONTACT = re.compile(r"[@\d_]|://|\w\.\w\w")
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_ENDING = re.compile(r"(?<=\w\w\w)(ies|ing|ed|es|[sey])$")
_LETTERS = range(2, 25)
# scikit-learn's list of stop words has these too, and they can be a topic.
_TOPICAL = {"amount", "bill", "call", "empty", "fire", "interest", "name", "system", "top"}


def telling_words(texts: pd.Series, labels: Integers, k: int, rng: np.random.Generator) -> list[tuple]:
    """Per cluster, the most telling first: common in its texts, and much rarer in the others."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

    rows = sample_rows(len(labels), _ROWS, rng, labels[None], _ROWS_PER_CLUSTER)
    plain = ENGLISH_STOP_WORDS - _TOPICAL
    words = [set(_words(text)) - plain for text in texts.iloc[rows]]
    common = sorted(word for word, n in Counter(w for own in words for w in own).items() if n >= FEWEST_ROWS)
    if not common:
        return [()] * k
    holds = sparse.csr_array(CountVectorizer(analyzer=list, vocabulary=common).transform(words))
    found = [_telling(holds, labels[rows] == cluster) for cluster in range(k)]
    return [_one_form_each([common[place] for place in places]) for places in found]


def _words(text: str) -> list[str]:
    pieces = [piece for piece in text[:_CHARACTERS].split() if not _CONTACT.search(piece)]
    words, in_name = [], False
    for word in _WORD.findall(" ".join(pieces)):
        folded = word.lower()
        # A known name or a title with a capital starts a person's name, which runs on while capitals do.
        in_name = word[0].isupper() and (in_name or folded in NAMES or folded in TITLES)
        if not in_name and len(word) in _LETTERS and word.isalpha():
            words.append(folded)
    return words


def _telling(holds: sparse.csr_array, is_member: Flags) -> Integers:
    n_inside, n_outside = int(is_member.sum()), int((~is_member).sum())
    if min(n_inside, n_outside) < FEWEST_ROWS:
        return np.empty(0, int)
    counts, totals = holds[np.flatnonzero(is_member)].sum(axis=0), holds.sum(axis=0)
    inside, outside, overall = counts / n_inside, (totals - counts) / n_outside, totals / len(is_member)
    # The log of the likelihood ratio. By Chernoff's bound, chance rarely takes any word past the bar.
    evidence = n_inside * _divergence(inside, overall) + n_outside * _divergence(outside, overall)
    is_common = (counts >= FEWEST_ROWS) & (inside >= np.maximum(_LEAST_SHARE, _LEAST_RATIO * outside))
    places = np.flatnonzero(is_common & (evidence > np.log(holds.shape[1] / _CHANCE)))
    return places[np.argsort(-evidence[places].round(9), kind="stable")]


def _divergence(share: Floats, expected: Floats) -> Floats:
    return rel_entr(share, expected) + rel_entr(1 - share, 1 - expected)


def _one_form_each(words: list[str]) -> tuple[str, ...]:
    """Of "rates" and "rate", only the more telling is kept."""
    by_stem: dict[str, str] = {}
    for word in words:
        by_stem.setdefault(_ENDING.sub("", word), word)
    return tuple(by_stem.values())[:MOST_WORDS]


def names_by_words(words: Sequence[tuple[str, ...]], labels: Sequence[str]) -> list[str]:
    """Empty for a cluster without words. The same words in another order are the same name."""
    uses = Counter(frozenset(own[:_WORDS_IN_NAME]) for own in words)
    return [
        ", ".join(own[:_WORDS_IN_NAME])
        + (f" (cluster {label})" if own and uses[frozenset(own[:_WORDS_IN_NAME])] > 1 else "")
        for own, label in zip(words, labels, strict=True)
    ]
