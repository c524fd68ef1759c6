"""Posting and listing cases."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Discriminator, Field, Tag

from app.domain import limits
from app.domain.case import Case, Status
from app.domain.entry import Entry
from app.domain.values import Configuration, Features
from app.schemas.fields import InstanceIn, Number, Positive, Settings, Text


class RunIn(InstanceIn):
    configuration: Settings
    status: Status
    kpi: dict[Text, Number | None] = Field(
        default_factory=dict, max_length=100, description="A solved case needs the family's own."
    )
    instance: Text | None = Field(None, description="The instance's name.")
    seed: int | None = Field(None, gt=-(2**63), lt=2**63)
    key: Text | None = Field(None, description="Makes a retry safe: one key stores one case.")
    cutoff: Positive | None = Field(None, description="This run's limit, in the units of the family's KPI.")
    conditions: Settings = Field(
        default_factory=dict, description="How this run differed from the family's fixed settings."
    )
    solver_version: Text | None = None
    machine: Text | None = None
    source: Text | None = Field(None, description="`production` runs are watched for a change in results.")
    warnings: list[Text] = Field(default_factory=list, max_length=100)

    def case(self, origin: str | None = None) -> Case:
        return Case(
            configuration=self.configuration,
            status=self.status,
            kpi={name: value for name, value in self.kpi.items() if value is not None},
            given=self.given(),
            instance=self.instance,
            seed=self.seed,
            cutoff=self.cutoff,
            conditions=self.conditions,
            solver_version=self.solver_version,
            machine=self.machine,
            source=self.source,
            warnings=self.warnings,
            key=self.key,
            origin=origin,
        )


class CaseIn(RunIn):
    family: Text = "assembly"


CasesIn = Annotated[
    Annotated[CaseIn, Tag("one")] | Annotated[list[CaseIn], Field(max_length=limits.CASES), Tag("several")],
    Discriminator(lambda body: "several" if isinstance(body, list) else "one"),
]

# True, so that trying the example does the case base no harm.
CASE_EXAMPLE: dict[str, Any] = {
    "family": "bin-packing",
    "items": [64, 64, 40, 24],
    "configuration": {"algorithm": "first-fit"},
    "status": "solved",
    "kpi": {"usage": 0.75},
    "key": "example",
}


@dataclass
class CaseOut:
    id: int
    family: str
    instance: str | None
    features: Features
    data: dict[str, Any] | None
    configuration: Configuration
    status: Status
    kpi: dict[str, float]
    seed: int | None
    cutoff: float | None
    conditions: Configuration
    solver_version: str | None
    machine: str | None
    source: str
    warnings: list[str]
    key: str | None
    batch: str | None
    created: float | None

    @classmethod
    def of(cls, family: str, entry: Entry) -> "CaseOut":
        instance, context = entry.instance, entry.context
        return cls(
            id=entry.id or 0,
            family=family,
            instance=instance.name,
            features=instance.features,
            data=instance.data,
            configuration=entry.configuration,
            status=entry.status,
            kpi=entry.kpi,
            seed=entry.seed,
            cutoff=entry.cutoff,
            conditions=context.conditions,
            solver_version=context.solver_version,
            machine=context.machine,
            source=entry.source,
            warnings=entry.warnings,
            key=entry.key,
            batch=entry.batch,
            created=entry.created,
        )


@dataclass
class Page:
    cases: list[CaseOut]
    next: int | None
    """The `after` of the next page, or null on the last."""
