"""The bars behind the verdict, each with its origin. benchmarks/ablation.py shows what each one earns.

The weights of the evidence are fitted, not set: see evidence/weighing.py. A change to a bar in the first
group changes the signals, so fit them again.
"""

import math

# Standard errors. Over 95% of cuts through one cluster stay under it: benchmarks/boundaries.py.
REAL_DEPTH = 2.0
# A fourfold fall in density, which chance seldom makes even along a thin curve, or across a bent one.
GAP = math.log(4)
# The power of a piece's size in the order of merging. Of 0.5 to 4, this came nearest to generated groups.
SMALL_FIRST = 3

# Of the smaller cluster. Below the first, rows can hardly show a valley. Below the second they often miss one
# that is there, so a cluster that lies FAR_APART is not called a cut: benchmarks/real_clusters.py.
TOO_FEW_ROWS, FEW_ROWS = 8, 30
# Standard deviations of the larger cluster. The halves of a normal one are 2.6 apart, of a uniform one 3.5.
FAR_APART = 4.0

# The adjusted Rand index with the true groups from which a partition is right, by convention.
RIGHT = 0.8
# Of the best merit so far: the search goes beyond a stretch of k that comes this close. On generated
# grids of 49 touching clusters, merit dips by up to 0.2 before it rises again.
WITHIN_REACH = 0.35
# Below this merit a finer partition is not offered. Cuts of one cloud into dozens of pieces stay under it.
LEAST_MERIT = 0.3
# Of the best merit. A little more than the recommendation loses to the best candidate on generated tables.
AS_GOOD = 0.05
# Of the best merit. On generated tables, a rival that is further behind wins about one resample in thirty.
IN_CONTENTION = 0.2
# The share of rows that a coarser level keeps with the rest of their finer cluster. It allows for edges.
NESTED = 0.9
# The share of a partition's pairs of rows that a gap must part to lie inside it. Outliers part fewer.
HIDDEN = 0.1

# Of REAL_DEPTH. Most cuts through one cluster stay under it: benchmarks/boundaries.py.
LEAST_THINNING = 0.25
# Chances of being right. From LIKELY on, nine answers in ten are right: benchmarks/fit_weights.py.
LIKELY, UNLIKELY = 0.85, 0.5
# The share of resamples that a settled recommendation wins: a clear majority, even with 20 resamples.
USUALLY_WINS = 0.7

# Times alpha. With 99 draws, a p-value of 0.1 is under two standard errors from 0.05.
BORDERLINE = 2
# A table needs this many rows per column, counting SPARE_COLUMNS more, for "no clusters" to say much. With
# fewer, two normal clusters 5 SD apart are often missed: benchmarks/ablation.py.
ROWS_PER_COLUMN, SPARE_COLUMNS = 2, 15
# Standard errors. A valley this deep on a line is no chance, even if a null model reproduces it.
DEEP_VALLEY = 2 * REAL_DEPTH
# Times as many rows in each outer third of a scale as in its middle third. Yes/no answers that follow one
# normal trait reach it only from a correlation of about 0.75.
CAMPS = 2
