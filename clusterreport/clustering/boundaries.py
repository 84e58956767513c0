"""The measure of a boundary between two clusters: how deep the valley of rows is between them.

Each row of the two gets a margin: how much nearer it is to one cluster than to the other. Margins follow
any shape, in any number of columns, and leave the row itself out. Through one cluster they are spread evenly
or peak at the cut. At a real boundary few rows have a small margin. A second look measures the same
valley along the line that best parts the two.
"""

from dataclasses import dataclass

import numpy as np

from clusterreport._util.numeric import Flags, Floats, Integers, kernel
from clusterreport.clustering.constants import GAP, SMALL_FIRST
from clusterreport.geometry.distances import nearest_rows
from clusterreport.geometry.sampling import sample_rows
from clusterreport.geometry.space import Geometry, Space
from clusterreport.limits import FIT_ROWS

NO_VALLEY = -3.0
_NEAR, _FAR, _SOFTNESS = 2, 8, 0.7  # a weight falls by e over this share of the way between two neighbours
_RIVALS = 3  # neighbouring clusters that each one is set against
_WIDTHS = 16  # of valley that are tried, from the way between the two medians down to a 200th of it
_FAINTEST = 80.0  # minus the log of the least weight, which single precision still holds


@dataclass(frozen=True, eq=False)
class Boundaries:
    """Arrays have an entry per pair of neighbouring clusters."""

    pairs: Integers
    depths: Floats  # in standard errors, less the allowance for the search
    falls: Floats  # the log of the rows' density beside the valley over that in it


@dataclass(frozen=True, eq=False)
class Nearness:
    """How much each row weighs in each other row's neighbourhood."""

    weights: Floats  # rows that pull × rows that are pulled
    softness: Floats  # per pulled row: the distance over which a weight falls by e

    @classmethod
    def of(cls, space: Space) -> Nearness:
        matrix, lengths = space.matrix, space.neighbours[1]
        near, far = (lengths[:, min(rank, lengths.shape[1]) - 1] for rank in (_NEAR, _FAR))
        # Repeated rows would have no softness at all.
        floor = 0.1 * float(np.mean(far - near)) or 0.01 * float(matrix.mean()) or 1.0
        softness = _SOFTNESS * np.maximum(far - near, floor)
        weights = np.empty(matrix.shape, np.float32)
        _exponents(matrix, np.ascontiguousarray(lengths[:, 0]), 1 / softness, weights)
        np.exp(weights, out=weights)
        np.fill_diagonal(weights, 0)
        return cls(weights, softness)

    def pulls(self, labels: Integers, k: int) -> Floats:
        """Clusters × rows: the weight of each cluster around each row."""
        return _summed(self.weights, labels.astype(np.int64), k)

    def margins(self, is_second: Flags) -> Floats:
        """Of two clusters: per row, how much nearer it is to the second."""
        return _margins(self.pulls(is_second.astype(np.int64), 2), self.softness)

    def contacts(self, labels: Integers, k: int) -> Floats:
        return _contacts(labels.astype(np.int64), self.pulls(labels, k))

    def boundaries(self, labels: Integers, pulls: Floats) -> Boundaries:
        labels = labels.astype(np.int64)
        pairs = neighbouring(_contacts(labels, pulls), np.bincount(labels))
        return Boundaries(pairs, *_valleys(labels, pulls, self.softness, pairs))

    def merges(self, labels: Integers, k: int) -> Integers:
        """Merge the weakest boundary until one cluster is left: the pairs of codes, in turn."""
        labels, pulls = labels.astype(np.int64), self.pulls(labels, k)
        return _merges(labels, pulls, self.softness, np.bincount(labels, minlength=k), SMALL_FIRST)


@kernel
def _exponents(matrix: Floats, nearest: Floats, rates: Floats, out: Floats) -> None:
    for row in range(len(matrix)):
        for other in range(len(matrix)):
            out[row, other] = -min(max(matrix[row, other] - nearest[other], 0.0) * rates[other], _FAINTEST)


@kernel
def _summed(weights: Floats, labels: Integers, k: int) -> Floats:
    pulls = np.zeros((k, len(labels)), np.float32)
    for row in range(len(labels)):
        own, added = pulls[labels[row]], weights[row]
        for other in range(len(labels)):
            own[other] += added[other]
    return pulls


@kernel
def _contacts(labels: Integers, pulls: Floats) -> Floats:
    """Clusters × clusters: how many rows' worth of each one's neighbourhoods lies in the other."""
    k, n = pulls.shape
    totals, contacts = np.zeros(n), np.zeros((k, k))
    for cluster in range(k):
        for row in range(n):
            totals[row] += pulls[cluster, row]
    for cluster in range(k):
        for row in range(n):
            contacts[cluster, labels[row]] += pulls[cluster, row] / totals[row]
    return contacts


@kernel
def neighbouring(contacts: Floats, sizes: Integers) -> Integers:
    """The pairs of codes in which one cluster is among those that the other touches most."""
    k = len(contacts)
    is_rival, pairs, count = np.zeros((k, k), np.bool_), np.empty((k * _RIVALS, 2), np.int64), 0
    for one in range(k):
        for _ in range(_RIVALS if sizes[one] else 0):
            rival, most = one, -np.inf
            for other in range(k):
                both = contacts[one, other] + contacts[other, one]
                if both > most and other != one and sizes[other] and not is_rival[one, other]:
                    rival, most = other, both
            is_rival[one, rival] = True
    for one in range(k):
        for other in range(one + 1, k):
            if is_rival[one, other] or is_rival[other, one]:
                pairs[count, 0], pairs[count, 1], count = one, other, count + 1
    return pairs[:count]


@kernel
def _merges(labels: Integers, pulls: Floats, softness: Floats, sizes: Integers, small_first: int) -> Integers:
    k, n = pulls.shape
    contacts, merged = _contacts(labels, pulls), np.empty((k - 1, 2), np.int64)
    depths, is_measured = np.zeros((k, k)), np.zeros((k, k), np.bool_)
    for step in range(k - 1):
        pairs = neighbouring(contacts, sizes)
        # A valley only adds strength, so it is measured only for a pair that is the weakest without it.
        while True:
            weakest = _weakest(pairs, depths, contacts, sizes, small_first)
            kept, gone = pairs[weakest, 0], pairs[weakest, 1]
            if is_measured[kept, gone]:
                break
            depths[kept, gone] = max(_valleys(labels, pulls, softness, pairs[weakest : weakest + 1])[0][0], 0)
            is_measured[kept, gone] = True
        merged[step, 0], merged[step, 1] = kept, gone
        sizes[kept], sizes[gone] = sizes[kept] + sizes[gone], 0
        for row in range(n):
            labels[row] = kept if labels[row] == gone else labels[row]
            pulls[kept, row] += pulls[gone, row]
        for other in range(k):
            contacts[kept, other] += contacts[gone, other]
            contacts[other, kept] += contacts[other, gone]
            depths[kept, other] = depths[other, kept] = 0.0
            is_measured[kept, other] = is_measured[other, kept] = False
    return merged


@kernel
def _weakest(pairs: Integers, depths: Floats, contacts: Floats, sizes: Integers, small_first: int) -> int:
    weakest, least = 0, np.inf
    for pair in range(len(pairs)):
        one, other = pairs[pair, 0], pairs[pair, 1]
        # Pieces too small to show a valley still show how much they touch.
        touch = contacts[one, other] + contacts[other, one] + 1e-3
        strength = depths[one, other] - np.log(touch) + small_first * np.log(min(sizes[one], sizes[other]))
        if strength < least:
            weakest, least = pair, strength
    return weakest


@kernel
def _valleys(labels: Integers, pulls: Floats, softness: Floats, pairs: Integers) -> tuple[Floats, Floats]:
    depths, falls = np.empty(len(pairs)), np.empty(len(pairs))
    margins, is_second = np.empty(len(labels)), np.empty(len(labels), np.bool_)
    for pair in range(len(pairs)):
        first, second, count = pairs[pair, 0], pairs[pair, 1], 0
        for row in range(len(labels)):
            if labels[row] == first or labels[row] == second:
                margins[count] = _margin(pulls[first, row], pulls[second, row], softness[row])
                is_second[count] = labels[row] == second
                count += 1
        depths[pair], falls[pair] = valley(margins[:count], is_second[:count], np.int64(count), -np.inf)
    return depths, falls


@kernel
def _margins(pulls: Floats, softness: Floats) -> Floats:
    margins = np.empty(len(softness))
    for row in range(len(softness)):
        margins[row] = _margin(pulls[0, row], pulls[1, row], softness[row])
    return margins


@kernel
def _margin(first_pull: float, second_pull: float, softness: float) -> float:
    """On evenly spread rows, this is the distance to the boundary."""
    one, other = first_pull + 1e-37, second_pull + 1e-37
    reach = softness * np.log((one + other) / (2 * min(one, other)))
    return reach if other > one else -reach


@kernel
def valley(
    places: Floats, is_second: Flags, searched: int | np.int64, least_fall: float
) -> tuple[float, float]:
    """The deepest valley where two groups of places meet, with the second group the higher, and its fall.

    The cut is taken to be the best among `searched` rows. A valley counts from `least_fall` on.
    """
    n, order = len(places), np.argsort(places)
    ordered, seconds = np.empty(n), 0
    for row in range(n):
        ordered[row] = places[order[row]]
        seconds += is_second[row]
    split, least, errors = 0, np.inf, 0.0
    seconds_seen = 0
    for row in range(n - 1):
        seconds_seen += is_second[order[row]]
        firsts_seen = row + 1 - seconds_seen
        errors = seconds_seen / seconds - firsts_seen / (n - seconds)
        if errors < least:
            split, least = row, errors
    if least > -0.5:  # the groups are too mixed to meet anywhere
        return NO_VALLEY, 0.0
    centre = (ordered[split] + ordered[split + 1]) / 2
    low, high = ordered[split // 2], ordered[(split + n) // 2]
    deepest, fall, width = NO_VALLEY, 0.0, high - low
    for _ in range(_WIDTHS):
        width /= 1.4
        for shift in range(-1, 2):
            start = centre + width * (shift / 3 - 0.5)
            first, last = _rank(ordered, start), _rank(ordered, start + width)
            inside = last - first
            before, before_rate, before_rows = _side(ordered, start, first, -width, inside)
            if before - _allowance(searched, before_rows, inside) <= deepest:
                continue
            after, after_rate, after_rows = _side(ordered, start + width, last, width, inside)
            beside = before_rows if before < after else after_rows
            depth = min(before, after) - _allowance(searched, beside, inside)
            falls_by = np.log((min(before_rate, after_rate) + 0.5) / (inside + 0.5))
            if depth > deepest and falls_by >= least_fall:
                deepest, fall = depth, falls_by
    return deepest, fall


@kernel
def _side(ordered: Floats, edge: float, rank: int, step: float, inside: int) -> tuple[float, float, int]:
    """The stretch beyond `edge` that is most clearly fuller than the valley: the signed root of the
    likelihood ratio, its rows per width of the valley, and its rows."""
    best, rate, rows = -np.inf, 0.0, 0
    for length in (1.0, 0.35):
        most, near, middle = 0, rank, _rank(ordered, edge + step * length / 2)
        for half in range(2, 8):
            far = _rank(ordered, edge + step * length * half / 2)
            most, near, middle = max(most, abs(far - near)), middle, far
        total = most + inside
        expected = total * length / (1 + length)
        ratio = most * np.log(max(most, 1) / max(expected, 1e-9)) + inside * np.log(
            max(inside, 1) / max(total - expected, 1e-9)
        )
        score = np.sqrt(max(2 * ratio, 0.0)) * (1 if most > expected else -1)
        if score > best:
            best, rate, rows = score, most / length, most
    return best, rate, rows


@kernel
def _allowance(n: int | np.int64, beside: int, inside: int) -> float:
    """A narrow valley has more places in which to be empty by chance (Dümbgen and Spokoiny 2001)."""
    return np.sqrt(2 * np.log(max(n / (2 * beside + inside + 1), 1.0)))


@kernel
def _rank(ordered: Floats, value: float) -> int:
    start, length = 0, len(ordered)
    while length > 1:
        half = length // 2
        start += half * (ordered[start + half - 1] < value)
        length -= half
    return start + (ordered[start] < value)


def without_noise(points: Floats, labels: Integers) -> Integers:
    """Noise joins its nearest cluster: calling the rows between two noise must not make a gap of them."""
    labels, is_noise = labels.astype(np.int64), labels < 0
    if is_noise.any():
        known = np.flatnonzero(~is_noise)
        known = known[sample_rows(len(known), FIT_ROWS, np.random.default_rng(0), [labels[known]])]
        labels[is_noise] = labels[known][nearest_rows(points[known], points[is_noise])[0]]
    return labels


def gap_along_line(places: Floats, is_second: Flags) -> tuple[float, float]:
    """The depth and fall of a valley that few rows, or many columns of noise, hide from neighbours.

    A cut near one end of a line had few places to choose among. A curve thins along a line too, so only a
    steep fall counts.
    """
    smaller = min(is_second.sum(), (~is_second).sum())
    return valley(places, is_second, 2 * int(smaller), GAP)


def discriminant_places(pair: Floats, is_second: Flags) -> Floats:
    """Each row's place along Fisher's discriminant, by ridge regression.

    A row is placed as if left out of the fit, or any split of few rows in many columns would show a valley.
    """
    scores, sides = Geometry("standard").space(pair).points, is_second - is_second.mean()
    n, width = scores.shape
    solved = np.linalg.solve(scores.T @ scores + width * np.eye(width), scores.T)
    leverages = np.einsum("ij,ji->i", scores, solved) + 1 / n
    return (scores @ (solved @ sides) - leverages * sides) / (1 - leverages)
