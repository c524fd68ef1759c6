"""Asking for recommendations."""

from dataclasses import dataclass

from pydantic import ConfigDict, Field

from app.domain import limits
from app.schemas.fields import Body, InstanceIn, Text
from app.selectors import SELECTORS
from app.services.recommendations import Query, Recommendation


class Asking(Body):
    family: Text = "assembly"
    selector: Text = Field("auto", description=f"One of {', '.join(SELECTORS)}.")
    wait: bool = Field(False, description="Answer from every case acknowledged so far.")
    explore: bool = Field(False, description="Now and then, try a configuration that lacks evidence.")


class RecommendIn(Asking, InstanceIn):
    model_config = ConfigDict(json_schema_extra={"examples": [{"demand": [100, 120, 90]}]})

    def query(self) -> Query:
        return Query(self.family, [self.given()], self.selector, self.wait, self.explore)


class BatchIn(Asking):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"instances": [{"demand": [100, 120, 90]}, {"demand": [130, 95, 111]}]}]
        }
    )

    instances: list[InstanceIn] = Field(max_length=limits.INSTANCES)

    def query(self) -> Query:
        given = [instance.given() for instance in self.instances]
        return Query(self.family, given, self.selector, self.wait, self.explore, listed=True)


@dataclass
class Batch:
    recommendations: list[Recommendation]
