"""Creating and steering families, and importing into them."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from app.domain import limits
from app.domain.family import Family, Kpi, SolverName
from app.schemas.cases import CASE_EXAMPLE, RunIn
from app.schemas.fields import Body, Document, FamilyName, Finite, Positive, Settings, Text
from app.services.families import Changes

Share = Annotated[Finite, Field(ge=0, le=1)]
Several = Annotated[list[Settings], Field(max_length=limits.CANDIDATES)]


class KpiIn(Body):
    name: Text = "runtime"
    direction: Literal["min", "max"] = "min"
    cutoff: Positive | None = None
    penalty: Finite = Field(default=10.0, ge=1, le=1e6, description="The k of PAR-k.")


class FamilyIn(Body):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"name": "routing", "features": ["stops", "vans"], "kpi": {"name": "runtime", "cutoff": 600}}
            ]
        }
    )

    name: FamilyName
    features: list[Text] = Field(
        [], max_length=limits.FEATURES, description="With a solver and none, instances are model files."
    )
    solver: SolverName | None = None
    default: Settings | None = None
    fixed: Settings = {}
    kpi: KpiIn = KpiIn()
    explore: Share = Family.explore
    problem: Text = Field("features", description="`assembly`, with `options.plant`, or a plug-in's name.")
    options: Document = {}

    def family(self) -> Family:
        kpi = Kpi(**self.kpi.model_dump())
        return Family(**{**dict(self), "features": tuple(self.features), "kpi": kpi})


class ChangesIn(Body):
    """Only what is given changes."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"explore": Family.explore}]})

    explore: Share | None = None
    fixed: Settings | None = Field(None, description="Replaces all the fixed settings.")
    pin: Settings | None = Field(None, description="Always recommend this.")
    unpin: bool = False
    ban: Several = Field([], description="Never recommend or run these.")
    unban: Several = []
    candidates: Several = Field([], description="Worth trying, by campaigns and by exploration.")

    def changes(self) -> Changes:
        return Changes(**dict(self))


class ImportedCase(RunIn):
    origin: Annotated[Text, Field(max_length=5000)] | None = Field(
        None, description="Its file and line, for errors."
    )


class ImportIn(Body):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "name": "example",
                    "family": CASE_EXAMPLE["family"],
                    "cases": [{name: value for name, value in CASE_EXAMPLE.items() if name != "family"}],
                }
            ]
        }
    )

    name: Text
    family: Text | FamilyIn = Field(
        description="A family's name, or the definition of one to create with it."
    )
    cases: list[ImportedCase] = Field([], max_length=limits.IMPORTED_CASES)
    candidates: Several = []
