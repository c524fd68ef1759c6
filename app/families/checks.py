"""The contract that every `Problem` keeps, as one check for built-in families and plug-ins alike."""

import math
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import orjson

from app.domain.errors import InvalidInput
from app.domain.family import Instance
from app.domain.run import Trial
from app.domain.values import canonical
from app.families.problem import Problem
from app.solvers.parameters import parameters
from app.solvers.process import SolverProcess
from app.solvers.trials import run_trial

SAMPLES = 3
TYPED_BY_THE_API = ("features", "model")
SOLVE_SECONDS = 1.0


def check_family(problem: Problem, examples: Sequence[Mapping[str, Any]] = ()) -> None:
    """Raises `AssertionError` with the rule that is broken.

    `examples` are instances as a request gives them. A problem that cannot sample needs at least one.
    """
    _check_settings(problem)
    givens = [*examples, *_samples(problem)]
    assert givens, "The problem samples no instances, so give `examples`."
    instances = [_instance(problem, given) for given in givens]
    _check_refusals(problem, givens[0])
    if problem.family.solver and type(problem).model is not Problem.model:
        _check_model(problem, instances[0])


def _check_settings(problem: Problem) -> None:
    family = problem.family
    assert len(set(family.features)) == len(family.features), "Two features have the same name."
    assert orjson.loads(canonical(family.options)) == family.options, "`options` must be plain JSON."
    if family.solver:
        assert family.default == {}, "A family with a solver has `default={}`."
        spelt = parameters(family.solver).spell(family.fixed, "fixed")
        assert spelt == family.fixed, f"Spell `fixed` as the solver does: {spelt}."


def _samples(problem: Problem) -> list[dict[str, Any]]:
    samples, again = (problem.sample(SAMPLES, np.random.default_rng(0)) for _ in range(2))
    assert len(samples) in (0, SAMPLES), "`sample` must give as many instances as it is asked for, or none."
    assert samples == again, "`sample` must draw from the generator that it is given, and from no other."
    return samples


def _through_json(value: Any, what: str) -> Any:
    try:
        return orjson.loads(canonical(value))
    except TypeError as error:
        raise AssertionError(f"{what} must be plain JSON, with no NumPy values: {error}") from None


def _instance(problem: Problem, given: Mapping[str, Any]) -> Instance:
    given = _through_json(given, "A sample")
    assert problem.fields[0] in given, f"An instance needs the field {problem.fields[0]!r}."
    untouched = deepcopy(given)
    instance = problem.instance(given)
    assert given == untouched, "`instance` must not change what it is given."
    assert set(instance.features) == set(problem.family.features), "Compute just the family's `features`."
    for name, value in instance.features.items():
        usable = (
            value is None or isinstance(value, str) or (type(value) in (int, float) and math.isfinite(value))
        )
        assert usable, f"The feature {name!r} must be a finite number, a string or None, not {value!r}."
    assert _through_json(instance.data, "`data`") == instance.data, "`data` must be plain JSON."
    assert problem.instance(untouched) == instance, "`instance` must give the same result each time."
    return instance


def _check_refusals(problem: Problem, given: Mapping[str, Any]) -> None:
    """A request is checked as far as each field's being a list or an object. The rest is the problem's."""
    field = problem.fields[0]
    good = given[field]
    if field in TYPED_BY_THE_API:
        return
    wrong = {"not": "this"}
    for bad in ([], [wrong] * len(good)) if isinstance(good, list) else (wrong, dict.fromkeys(good, wrong)):
        try:
            problem.instance({**given, field: bad})
        except InvalidInput:
            continue
        except Exception as error:
            raise AssertionError(f"`instance` must raise InvalidInput for {bad!r}, not {error!r}.") from error
        raise AssertionError(f"`instance` must raise InvalidInput for {bad!r}.")


def _check_model(problem: Problem, instance: Instance) -> None:
    assert instance.data is not None, "An instance needs `data` for its model to be built from."
    model = problem.model(instance.data)
    assert problem.model(instance.data) == model, "`model` must give the same file each time."
    with SolverProcess() as process:
        trial = Trial(instance.key, {}, seed=0, cap=None, seconds=SOLVE_SECONDS, phase="check")
        outcome = run_trial(process, problem.family, model, trial, values=True)
    assert outcome.status != "failed", f"The solver failed on the model: {outcome.warnings}"
    if "objective" in outcome.kpi:
        _through_json(problem.explain(instance.data, outcome.values), "The result of `explain`")
