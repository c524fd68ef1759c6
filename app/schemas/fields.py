"""The types of field that several bodies share."""

from contextlib import suppress
from typing import Annotated, Any

import orjson
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool, StrictStr

from app.domain import limits

Text = Annotated[str, Field(min_length=1, max_length=limits.TEXT, pattern=r"^[^\x00]*$")]
FamilyName = Annotated[str, Field(max_length=100, pattern=r"^\w([\w .-]*\w)?$")]
# A field with bounds of its own must be Finite: those of Number would override them.
Finite = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Number = Annotated[Finite, Field(ge=-1e100, le=1e100)]
Positive = Annotated[Finite, Field(gt=0, le=1e100)]
Whole = Annotated[int, Field(strict=True, ge=-(2**63) + 1, le=2**63 - 1)]
Word = Annotated[StrictStr, Field(max_length=limits.TEXT)]
Settings = Annotated[dict[Text, Whole | Number | StrictBool | Word | None], Field(max_length=limits.SETTINGS)]
FeatureValues = Annotated[
    dict[str, Annotated[Annotated[Number, Field(strict=False)] | Word | None, Field(union_mode="smart")]],
    Field(max_length=limits.FEATURES),
]


def _storable(data: dict[str, Any]) -> dict[str, Any]:
    with suppress(TypeError):
        if orjson.loads(orjson.dumps(data)) == data:
            return data
    raise ValueError("its numbers must be finite and fit in 64 bits, and it cannot nest over 250 deep")


Document = Annotated[dict[str, Any], AfterValidator(_storable)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class InstanceIn(Body):
    """An instance is given in one of these ways: the one that its family takes, or `features`."""

    demand: list[Number | list[Number]] | None = Field(
        None, max_length=100, description="Each product's total, or its units in each period."
    )
    items: list[Number] | None = Field(None, max_length=100_000)
    capacity: Number | None = Field(None, description="Of a bin; 128 by default.")
    features: FeatureValues | None = Field(None, description="A number, a category, or null if unknown.")
    model: Text | None = Field(None, description="The id that POST /models returned.")
    data: Document | None = Field(None, description="For a plug-in's family.")

    def given(self) -> dict[str, Any]:
        fields = self.__dict__
        return {name: fields[name] for name in INSTANCE_FIELDS if fields[name] is not None}


INSTANCE_FIELDS = tuple(InstanceIn.model_fields)
