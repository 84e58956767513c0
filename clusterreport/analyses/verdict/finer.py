"""How far beyond the default range of k the search should go."""

from dataclasses import replace

import pandas as pd

from clusterreport.analyses.verdict.judge import Judges
from clusterreport.analyses.verdict.recommendation import peaks
from clusterreport.clustering.constants import AS_GOOD, LEAST_MERIT, WITHIN_REACH
from clusterreport.clustering.evidence.panel import STRETCHES
from clusterreport.clustering.procedure import Procedure
from clusterreport.clustering.search import SearchPlan

_MOST_KS = 3


def with_finer_ks(plan: SearchPlan, judges: Judges) -> SearchPlan:
    """Scout on a sample, stretch by stretch, and add the few k at which something was found."""
    if not plan.may_go_finer:
        return plan
    judge = judges.of(judges.usual_rows)
    table = pd.DataFrame()
    for stretch in STRETCHES:
        if not judge.panel.add_stretch(stretch):
            break
        table = judge.weigh(judge.panel.members)
        upper = table["k"] >= stretch[len(stretch) // 2]
        is_promising = _is_within(table, WITHIN_REACH) | (table["separation"] >= 1)
        if not is_promising[upper].any():
            break
    if table.empty:
        return plan
    if table["merit"].max() < LEAST_MERIT:
        return replace(plan, searched_to=int(table["k"].max()))
    leader = int(table.at[table["merit"].idxmax(), "k"])
    if leader >= STRETCHES[0][-1]:
        # The steps have passed over some k, and the truth may be one of them.
        judge.panel.add_stretch(
            range(leader - leader // 10, min(leader + leader // 10, STRETCHES[-1][-1]) + 1)
        )
        table = judge.weigh(judge.panel.members)
    close = table[_is_within(table, AS_GOOD)].sort_values("merit", ascending=False, kind="stable")["k"]
    found = [k for k in dict.fromkeys([*close[:1], *peaks(table)["k"], *close]) if k > plan.ks[-1]]
    algorithms = tuple(dict.fromkeys(one for one, _ in plan.procedure.jobs.values() if one.goes_fine))
    finer = Procedure.of(algorithms, tuple(sorted(map(int, found[:_MOST_KS]))))
    jobs = {name: job for name, job in finer.jobs.items() if name not in judges.dataset.partitions}
    return replace(
        plan, procedure=Procedure({**plan.procedure.jobs, **jobs}), searched_to=int(table["k"].max())
    )


def _is_within(table: pd.DataFrame, reach: float) -> pd.Series:
    return table["merit"] >= table["merit"].max() - reach
