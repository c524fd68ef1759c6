"""Families whose instances are told by their features, or by a stored model that has them."""

from collections.abc import Mapping
from typing import Any

from app.domain.errors import InvalidInput, did_you_mean
from app.domain.family import Family, Instance
from app.domain.values import Features
from app.families.problem import Problem


def named_features(family: Family, given: Features) -> Features:
    """All of the family's features, in its order. Giving none at all says that none is known."""
    if not given:
        return dict.fromkeys(family.features)
    try:
        features = {name: given[name] for name in family.features}
        if len(features) == len(given):
            return features
    except KeyError:
        pass
    for name in sorted(given.keys() - family.features):
        hint = did_you_mean(name, family.features) or f" It has {', '.join(family.features[:20]) or 'none'}."
        raise InvalidInput(f"The family {family.name!r} has no feature {name!r}.{hint}", f"features.{name}")
    missing = next(name for name in family.features if name not in given)
    raise InvalidInput("This feature is missing. Send null if it is unknown.", f"features.{missing}")


class NamedFeatures(Problem):
    fields = ("features",)

    def instance(self, given: Mapping[str, Any]) -> Instance:
        return Instance(named_features(self.family, given["features"]))


class ModelFiles(Problem):
    fields = ("model",)

    def instance(self, given: Mapping[str, Any]) -> Instance:
        """The caller adds `described`: the features stored with the model, or None if there are none yet."""
        described = given["described"] or {}
        return Instance(
            {name: described.get(name) for name in self.family.features}, {"model": given["model"]}
        )
