"""One file for each method: arrays in, choices out."""

from pkgutil import resolve_name

from app.domain.errors import InvalidInput, did_you_mean
from app.selectors.contract import Selector

CLASSIFIERS = ("ripper", "knn", "tree", "svm-linear", "svm-poly", "svm-rbf", "naive-bayes", "mlp")

# Named, not imported: most need scikit-learn, which a process that only serves choices can do without.
SELECTORS = {
    "auto": "app.selectors.auto:fit",
    "nearest": "app.selectors.nearest:fit",
    "hydra": "app.selectors.hydra:fit",
    "nearest-portfolio": "app.selectors.nearest_portfolio:fit",
    "family-best": "app.selectors.family_best:fit",
    **{name: f"app.selectors.classifiers:{name.replace('-', '_')}" for name in CLASSIFIERS},
}


def check_name(name: str) -> None:
    if name not in SELECTORS:
        hint = did_you_mean(name, SELECTORS) or f" Choose from {', '.join(SELECTORS)}."
        raise InvalidInput(f"There is no selector {name!r}.{hint}", "selector")


def selector(name: str) -> Selector:
    check_name(name)
    return resolve_name(SELECTORS[name])
