"""Wide families of generated tables with known groups. The verdict's weights are fitted to these alone.

Each gives rows, their groups (-1 for noise) and the geometry in which they are clustered.
"""

import numpy as np
from generated import SHAPES, _arc, _bands, _rotated, blobs, row_count, shapes
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from clusterreport.geometry.space import Geometry

AS_GIVEN, STANDARD, COSINE = Geometry("none"), Geometry("standard"), Geometry("none", "cosine")


def _between(rng, low, high):
    return np.exp(rng.uniform(np.log(low), np.log(high)))


def _sizes(rng, n, k, fewest=10):
    """From equal to very unequal."""
    return np.maximum(fewest, rng.multinomial(n, rng.dirichlet(np.full(k, rng.choice([1.5, 4, 30, 300])))))


def _stacked(parts):
    return np.vstack(parts), np.repeat(np.arange(len(parts)), [len(part) for part in parts])


def _with_noise(rng, points, labels, chance):
    extra = int(len(points) * _between(rng, 0.005, 0.2)) if rng.random() < chance else 0
    background = rng.uniform(points.min(axis=0), points.max(axis=0), (extra, points.shape[1]))
    return np.vstack([points, background]), np.append(labels, np.full(extra, -1))


def _packed(rng, radii, width):
    """Centres of balls that do not overlap, dropped at random into a room that grows until they fit."""
    centres, room = [np.zeros(width)], radii.mean() * len(radii) ** (1 / width) * rng.uniform(0.5, 1.6)
    while len(centres) < len(radii):
        centre, count = rng.uniform(-room, room, width), len(centres)
        if (np.linalg.norm(centres - centre, axis=1) > radii[:count] + radii[count]).all():
            centres.append(centre)
        room *= 1.003
    return np.array(centres)


def named_shapes(rng):
    return *shapes(rng, rng.choice(list(SHAPES))), AS_GIVEN


def round_blobs(rng):
    return *blobs(rng), STANDARD


def packed_blobs(rng, most=10):
    """Normal, flat or heavy-tailed clusters, from overlapping to far apart."""
    k, width = row_count(rng, 2 if most == 10 else 9, most + 1), rng.choice([2, 2, 2, 3, 4, 8])
    sizes = _sizes(rng, min(2_000, k * row_count(rng, 18, 400)), k)
    spreads, stretch = np.exp(rng.normal(0, rng.choice([0, 0.25, 0.6]), k)), rng.choice([0, 0.3, 0.7])
    centres, tails, parts = _packed(rng, spreads * _between(rng, 1.5, 4.5), width), rng.choice(5), []
    for centre, size, spread in zip(centres, sizes, spreads, strict=True):
        part = rng.uniform(-1.6, 1.6, (size, width)) if tails == 0 else rng.standard_normal((size, width))
        if tails == 1:
            part *= np.sqrt(rng.exponential(size=(size, 1)))
        parts.append(centre + _rotated(rng, part * spread * np.exp(stretch * rng.uniform(-2, 0.5, width))))
    return *_with_noise(rng, *_stacked(parts), 0.25), AS_GIVEN


def many_blobs(rng):
    return packed_blobs(rng, most=70)


def _figure(rng, n, width):
    """A blob, box, ball, shell, ring, arc, line, wave or spiral about the origin, of radius 1 or so."""
    kind, along = rng.choice(9, p=[0.2, 0.12, 0.12, 0.08, 0.1, 0.12, 0.1, 0.09, 0.07]), rng.random(n)
    if rng.random() < 0.3:
        along = np.linspace(0, 1, n)
    normal = rng.standard_normal((n, width))
    outward = normal / np.linalg.norm(normal, axis=1, keepdims=True)
    if kind == 0:
        return normal * _between(rng, 0.08, 0.4) * np.exp(rng.uniform(-1, 0, width) * rng.integers(2))
    if kind == 1:
        return rng.uniform(-1, 1, (n, width)) * np.exp(rng.uniform(-2, 0, width))
    if kind < 4:
        inner = 0 if kind == 2 else rng.uniform(0.5, 0.97)
        return outward * (inner + (1 - inner) * along[:, None]) ** (1 / width) * (0.6 if kind == 2 else 1.3)
    turn = {4: 2 * np.pi, 5: rng.uniform(2, 5), 8: rng.uniform(7, 13)}.get(kind)
    if turn:
        radius = 0.3 + along if kind == 8 else 1.2
        curve = np.column_stack([radius * np.cos(turn * along), radius * np.sin(turn * along)])
    else:
        curve = np.column_stack([3 * along - 1.5, (kind == 7) * 0.35 * np.sin(rng.uniform(4, 13) * along)])
    return np.pad(curve, ((0, 0), (0, width - 2))) + normal * _between(rng, 0.004, 0.09)


def figures(rng):
    """Figures of any size and density, beside and inside each other, with lanes a few steps wide."""
    k, width, parts = row_count(rng, 2, 12), rng.choice([2, 2, 2, 3]), []
    sizes, room = _sizes(rng, row_count(rng, max(200, 70 * k), 2_000), k, 30), rng.choice([0.02, 0.5, 1.5])
    lane, variety = _between(rng, 1.2, 5), rng.choice([0.15, 0.6])
    while len(parts) < k:
        part = _rotated(rng, _figure(rng, sizes[len(parts)], width)) * np.exp(rng.normal(0, variety))
        step = np.quantile(KDTree(part).query(part, 4)[0][:, -1], 0.8)
        for _ in range(4):
            moved, room = part + rng.uniform(-room, room, width), room + 0.02
            gaps = ((np.quantile(tree.query(moved)[0], 0.01), theirs) for tree, theirs in parts)
            if all(gap > lane * max(step, theirs) for gap, theirs in gaps):
                parts.append((KDTree(moved), step))
                break
    return *_with_noise(rng, *_stacked([tree.data for tree, _ in parts]), 0.3), AS_GIVEN


def measurements(rng):
    """Classes that overlap, in correlated columns that may be skewed, rounded or beside the point."""
    k, width = rng.choice([2, 2, 2, 3, 3, 4, 5, 6, 7, 8, 10]), row_count(rng, 3, 40)
    factors, parts = min(width, rng.integers(2, 9)), []
    centres = rng.standard_normal((k, factors)) * np.arange(1, factors + 1) ** -rng.uniform(0, 1.2)
    centres *= _between(rng, 2.8, 7) / np.quantile(pdist(centres), 0.2)
    for centre, size in zip(centres, _sizes(rng, row_count(rng, 60 * k**0.7, 2_000), k), strict=True):
        part = rng.standard_normal((size, factors))
        part += rng.choice([0, 0.4]) * (rng.exponential(size=part.shape) - 1)
        part *= np.exp(
            rng.normal(0, 0.25, factors)
            + rng.normal(0, 0.25)
            + rng.normal(0, rng.choice([0, 0.3]), (size, 1))
        )
        parts.append(centre + _rotated(rng, part))
    latent, labels = _stacked(parts)
    points = STANDARD.space(latent @ rng.standard_normal((factors, width))).points
    points += rng.standard_normal(points.shape) * np.exp(
        rng.normal(np.log(_between(rng, 0.05, 0.5)), 0.7, width)
    )
    points, skew = STANDARD.space(points).points, rng.choice([0, 0.3, 0.7]) * rng.random(width) + 1e-3
    points = np.expm1(skew * points.clip(-6, 6)) / skew
    return (np.round(2 * points) if rng.random() < 0.15 else points), labels, STANDARD


def manifolds(rng):
    """Classes as bent sheets in many columns, as pictures of digits or objects are."""
    k, width, room = row_count(rng, 3, 22), row_count(rng, 16, 64), rng.integers(6, 20)
    apart, bend, free, parts = _between(rng, 0.5, 1.3), rng.uniform(0.5, 2), rng.integers(1, 7), []
    for size in _sizes(rng, row_count(rng, max(300, 40 * k), 2_000), k, 20):
        styles = rng.standard_normal((size, free)) if free > 2 else rng.uniform(-2, 2, (size, free))
        waves = np.sin(styles @ rng.normal(0, bend / free**0.5, (free, room)) + rng.uniform(0, 7, room))
        parts.append(waves * np.exp(rng.normal(0, 0.25)) + rng.normal(0, apart, room))
    latent, labels = _stacked(parts)
    latent *= np.arange(1, room + 1) ** -rng.uniform(0, 0.7)
    points = latent @ rng.standard_normal((room, width))
    points += rng.standard_normal(points.shape) * points.std() * _between(rng, 0.1, 0.7)
    return (points.clip(0) if rng.random() < 0.5 else points), labels, STANDARD


def topics(rng):
    """Directions with a falling spectrum. Topics come in themes, and texts stray towards other topics."""
    k, width = row_count(rng, 3, 70), 120
    spectrum = np.arange(1, width + 1) ** -rng.uniform(0.3, 0.6)
    themes = rng.standard_normal((max(2, k // 3), width)) * rng.uniform(0, 0.9)
    centres = (themes[rng.integers(len(themes), size=k)] + rng.standard_normal((k, width))) * spectrum
    labels = np.repeat(np.arange(k), _sizes(rng, min(1_600, k * row_count(rng, 25, 200)), k))
    n, spread = len(labels), _between(rng, 0.6, 1.6)
    wordings = rng.standard_normal((k, 4, width)) * spectrum * rng.uniform(0.1, 0.5) * spread
    stray = rng.beta(0.5, rng.uniform(1.5, 5), (n, 1))
    points = (1 - stray) * centres[labels] + stray * centres[rng.integers(k, size=n)]
    points += np.einsum("rw,rwc->rc", rng.standard_normal((n, 4)), wordings[labels]) / 1.5
    points += (
        rng.standard_normal((n, width)) * spectrum**0.7 * spread * np.exp(rng.normal(-0.6, 0.25, (n, 1)))
    )
    return points, labels, COSINE


def answers(rng):
    """Latent classes of yes/no and nominal answers, perhaps beside a few numbers."""
    k, width, levels = rng.choice([2, 2, 3, 3, 4, 5, 6, 7]), row_count(rng, 6, 25), rng.choice([2, 2, 3, 4])
    labels = np.repeat(np.arange(k), _sizes(rng, row_count(rng, 40 * k**0.7, 1_000), k, 6))
    leanings = rng.normal(0, _between(rng, 1.2, 3.5), (k, width, levels)) * rng.uniform(0.3, 1, (width, 1))
    habit = rng.standard_normal((len(labels), 1, 1)) * rng.normal(0, rng.choice([0, 0.5]), (width, levels))
    codes = (leanings[labels] + habit + rng.gumbel(size=habit.shape)).argmax(axis=2)
    count = rng.choice([0, 0, 2, 5])
    numbers = rng.standard_normal((k, count))[labels] + rng.standard_normal((len(labels), count))
    kinds = ("binary" if levels == 2 else "nominal",) * width + ("numeric",) * count
    return np.hstack([codes, numbers]), labels, Geometry("none", "gower", kinds)


def _wound(rng, n):
    """Spiral arms or rings about one centre, from thread-thin with chance gaps to thick and touching."""
    k, noise = rng.choice([2, 2, 2, 3, 3, 4]), _between(rng, 0.003, 0.2)
    if rng.random() < 0.5:
        turn, start = rng.uniform(1.5, 6) * np.pi, rng.uniform(0.7, 3)
        growth = turn * k / (2 * np.pi)
        parts = [
            _arc(rng, n // k, start, 2 * np.pi * arm / k, turn, noise, growth=growth) for arm in range(k)
        ]
        return parts + [rng.normal(0, start / 8, (n // k, 2))] * (rng.random() < 0.2)
    first, turn = rng.choice([0.0, 1.0, 3.0]), rng.choice([2, 2, 1.2]) * np.pi
    shares = (first + 1 + np.arange(k)) ** rng.choice([0, 1])
    return [
        _arc(rng, int(n * share / shares.sum()), first + ring, 0, turn, noise)
        for ring, share in enumerate(shares)
    ]


def interlocked(rng):
    parts = _wound(rng, row_count(rng, 250, 1_500))
    return *_with_noise(rng, *_stacked(parts), 0.2), AS_GIVEN


def crowded(rng):
    parts = _bands(rng, row_count(rng, 500, 1_500), room=rng.uniform(0.5, 1.5))
    points, labels = _with_noise(rng, *_stacked(parts), 0.6)
    return points * (1, _between(rng, 0.5, 2)), labels, AS_GIVEN


def near_and_far(rng):
    """Groups that lie close together, with others far off: the wide gaps must not hide the narrow ones."""
    points, labels, _ = rng.choice([interlocked, named_shapes, packed_blobs])(rng)
    points, labels = points[labels >= 0], labels[labels >= 0]
    reach, size = np.ptp(points, axis=0).max(), len(points) // (labels.max() + 1)
    radii = np.full(rng.integers(2, 5), reach * rng.uniform(0.6, 1.5))
    parts = [
        points.mean(axis=0) + centre + rng.normal(0, reach * _between(rng, 0.03, 0.2), (size, len(centre)))
        for centre in _packed(rng, radii, points.shape[1])[1:]
    ]
    far, codes = _stacked(parts)
    rows = rng.permutation(len(points) + len(far))[:1_500]
    return np.vstack([points, far])[rows], np.append(labels, codes + labels.max() + 1)[rows], AS_GIVEN


def few_rows(rng):
    points, labels, geometry = rng.choice([measurements, packed_blobs, round_blobs])(rng)
    size = row_count(rng, 6, 30) * (labels.max() + 1) + 6
    rows = np.union1d(rng.permutation(len(labels))[:size], np.unique(labels, return_index=True)[1])
    return points[rows], labels[rows], geometry


def kindred(rng):
    """Species in correlated measurements. Each new one is close kin to an earlier one, or far from it."""
    k, width, centres = rng.choice([2, 3, 3, 3, 4, 4, 5, 6, 7]), row_count(rng, 3, 16), []
    own = np.arange(1, width + 1) ** -rng.uniform(0, 0.9)
    while len(centres) < k:
        step = rng.standard_normal(width) * own
        step *= (rng.uniform(3.3, 6) if rng.random() < 0.65 else rng.uniform(7, 14)) / np.linalg.norm(step)
        centre = step + (centres[rng.integers(len(centres))] if centres else 0)
        if all(np.linalg.norm(centre - other) > 3.2 for other in centres):
            centres.append(centre)
    sizes = _sizes(rng, k * row_count(rng, 30, 200), k, 15)
    latent, labels = _stacked(
        [
            centre + _rotated(rng, rng.standard_normal((size, width)) * np.exp(rng.normal(0, 0.2, width)))
            for centre, size in zip(centres, sizes, strict=True)
        ]
    )
    points = _rotated(rng, latent * np.arange(1, width + 1) ** -rng.uniform(0, 0.5))
    return points, labels, STANDARD


def _lineage(rng, k, width):
    """Centres on a random tree, most of them a short step from another one."""
    own, step, centres = np.arange(1, width + 1) ** -rng.uniform(0, 0.7), rng.uniform(3, 5.5), []
    while len(centres) < k:
        way = rng.standard_normal(width) * own
        way *= (
            step
            * (rng.uniform(0.8, 1.3) if rng.random() < 0.75 else rng.uniform(1.5, 3.5))
            / np.linalg.norm(way)
        )
        centre = way + (centres[rng.integers(len(centres))] if centres else 0)
        if all(np.linalg.norm(centre - other) > 0.7 * step for other in centres):
            centres.append(centre)
    return centres


def readings(rng):
    """Many related classes, read by sensors that all follow a few strong factors, such as brightness."""
    k, factors, parts = row_count(rng, 4, 18), row_count(rng, 3, 14), []
    shared, bend = rng.standard_normal(factors) * rng.uniform(0, 2) / factors**0.5, rng.uniform(0, 0.5)
    sizes = _sizes(rng, row_count(rng, max(300, 35 * k), 1_200), k, 15)
    for centre, size in zip(_lineage(rng, k, factors), sizes, strict=True):
        part = rng.standard_normal((size, factors)) * np.exp(rng.normal(-0.1, 0.35, factors))
        part[:, 1] += bend * (part[:, 0] ** 2 - 1)
        part[:, 2] += rng.choice([0, 0, 0, 3]) * (rng.integers(2, size=size) - 0.5)
        part *= np.exp(rng.normal(0, 0.2) + rng.normal(0, 0.2, (size, 1)))
        parts.append(centre + _rotated(rng, part) + rng.standard_normal((size, 1)) * shared)
    latent, labels = _stacked(parts)
    latent *= np.arange(1, factors + 1) ** -rng.uniform(0, 0.9)
    points = latent @ rng.standard_normal((factors, row_count(rng, factors + 1, 64)))
    points += rng.standard_normal(points.shape) * points.std() * _between(rng, 0.02, 0.35)
    return points, labels, STANDARD


def records(rng):
    """A few classes in numbers, grades and yes/no columns, all typed as numbers."""
    k, width = rng.choice([2, 2, 2, 2, 3, 3, 4]), row_count(rng, 6, 32)
    labels = np.repeat(np.arange(k), _sizes(rng, row_count(rng, 150, 1_000), k, 25))
    centres = rng.standard_normal((k, width)) * rng.random(width)
    centres *= rng.uniform(2.5, 6) / pdist(centres).min()
    habits = rng.standard_normal((len(labels), 3)) @ rng.normal(0, rng.uniform(0, 0.5), (3, width))
    spreads = np.exp(rng.normal(0, 0.25, (k, 1)))[labels]
    points = centres[labels] + habits + spreads * rng.standard_normal(habits.shape)
    for place in np.flatnonzero(rng.random(width) < rng.uniform(0.2, 0.8)):
        cuts = np.quantile(points[:, place], np.sort(rng.uniform(0.05, 0.95, rng.choice([1, 1, 2, 4]))))
        points[:, place] = np.digitize(points[:, place], cuts)
    return points, labels, STANDARD


_COMMON = (
    *(figures, measurements) * 4,
    *(named_shapes, packed_blobs) * 2,
    *(manifolds, topics, answers, many_blobs, round_blobs, manifolds),
)
_AWKWARD = (interlocked, crowded, near_and_far, few_rows, interlocked, manifolds)
TABLES = (
    _COMMON * 150 + _AWKWARD * 200 + (kindred,) * 600 + (readings, readings, records) * 300
)  # the family of each seed
