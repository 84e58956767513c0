"""The tag under which each class is stored. Tags, keys and stored column names never change with the code.

To rename a class, change nothing here but the name. To rename a field or a column, map the new name to the
stored one. A new field needs a default. Any other change needs a migration.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

import pandas as pd

from clusterreport.analyses.boundaries.boundaries import BoundariesResult
from clusterreport.analyses.boundaries.resolutions import ResolutionsResult
from clusterreport.analyses.changes.result import Comparison, Group, Move, Side, ValueChange
from clusterreport.analyses.changes.trend import Trend
from clusterreport.analyses.gap import GapResult
from clusterreport.analyses.hard import HardResult, IndexDraws
from clusterreport.analyses.ml.ranking import MLResult, NoiseCurve
from clusterreport.analyses.profiles.result import ClusterProfile, Condition, Profiles, Rule, Trait
from clusterreport.analyses.projection import Projection
from clusterreport.analyses.segments.case_rules import Case, CaseRules, Clause
from clusterreport.analyses.segments.table import Segments, Worth
from clusterreport.analyses.soft.soft import SoftResult
from clusterreport.analyses.stability.columns import ColumnDependence
from clusterreport.analyses.stability.resampling import StabilityResult
from clusterreport.analyses.uniformity import HomogeneityResult
from clusterreport.analyses.verdict.recommendation import Recommendation
from clusterreport.analyses.verdict.structure import StructureResult
from clusterreport.analyses.verdict.verdict import Verdict
from clusterreport.clustering.candidates import Candidate, Candidates
from clusterreport.data.dataset import DataNotes, Dataset, Description, Feature, Labels
from clusterreport.geometry.space import Geometry
from clusterreport.remarks import Remark
from clusterreport.settings import Settings
from clusterreport.state import Choices, Results


@dataclass
class Stored:
    """A record as a file has it, which migrations can reshape without any of today's classes."""

    tag: str
    values: dict[str, Any]


@dataclass(frozen=True)
class Record:
    tag: str
    kind: type
    keys: Mapping[str, str] = field(default_factory=dict)  # field: stored key, where the two differ
    columns: Mapping[str, Mapping[str, str]] = field(
        default_factory=dict
    )  # likewise, in a field's table or dict

    def stored(self, value: Any) -> Stored:
        names = [one.name for one in fields(value)]
        parts = {name: _renamed(getattr(value, name), self.columns.get(name, {})) for name in names}
        return Stored(self.tag, _renamed(parts, self.keys))

    def built(self, values: dict[str, Any]) -> Any:
        parts = _renamed(values, _inverse(self.keys))
        return self.kind(
            **{name: _renamed(part, _inverse(self.columns.get(name, {}))) for name, part in parts.items()}
        )


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    if not names or value is None:
        return value
    if isinstance(value, pd.DataFrame):
        return value.rename(columns=names)
    return {names.get(name, name): part for name, part in value.items()}


def _inverse(names: Mapping[str, str]) -> dict[str, str]:
    return {stored: name for name, stored in names.items()}


_SETTING_KEYS: dict[str, str] = {}
RECORDS = [
    Record("settings", Settings, _SETTING_KEYS),
    Record("results", Results, columns={"settings": _SETTING_KEYS}),
    Record("choices", Choices),
    Record("remark", Remark),
    Record("dataset", Dataset),
    Record("data-notes", DataNotes),
    Record("description", Description),
    Record("feature", Feature),
    Record("geometry", Geometry),
    Record("labels", Labels),
    Record("candidate", Candidate),
    Record("candidates", Candidates),
    Record("structure", StructureResult),
    Record("recommendation", Recommendation),
    Record("verdict", Verdict),
    Record("soft", SoftResult),
    Record("hard", HardResult),
    Record("index-draws", IndexDraws),
    Record("gap-statistic", GapResult),
    Record("uniformity", HomogeneityResult),
    Record("ml", MLResult),
    Record("noise-curve", NoiseCurve),
    Record("stability", StabilityResult),
    Record("column-dependence", ColumnDependence),
    Record("boundaries", BoundariesResult),
    Record("resolutions", ResolutionsResult),
    Record("profiles", Profiles),
    Record("cluster-profile", ClusterProfile),
    Record("trait", Trait),
    Record("rule", Rule),
    Record("condition", Condition),
    Record("segments", Segments),
    Record("worth", Worth),
    Record("case-rules", CaseRules),
    Record("case", Case),
    Record("clause", Clause),
    Record("projection", Projection),
    Record("comparison", Comparison),
    Record("compared-run", Side),
    Record("cluster-group", Group),
    Record("move", Move),
    Record("value-change", ValueChange),
    Record("trend", Trend),
]
