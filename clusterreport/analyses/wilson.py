"""Wilson's interval for a rate. Unlike the plain interval, it has a width even where no row says yes."""

import numpy as np
from scipy.special import ndtri

from clusterreport._util.numeric import Floats, Integers


def wilson_interval(rate: Floats, rows: Floats | Integers, alpha: float = 0.05) -> tuple[Floats, Floats]:
    """`rows` may be an effective number. With none, the interval of any rate is 0 to 1."""
    z = ndtri(1 - alpha / 2)
    centre = (rows * rate + z**2 / 2) / (rows + z**2)
    margin = z * np.sqrt(rows * rate * (1 - rate) + z**2 / 4) / (rows + z**2)
    return (centre - margin).clip(0, rate), (centre + margin).clip(rate, 1)
