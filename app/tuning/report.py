"""A search's findings, read from its trials at any moment."""

from collections.abc import Collection
from typing import Any

from app.domain.gain import Gain
from app.domain.values import Configuration, canonical
from app.tuning import check
from app.tuning.ablation import contributions
from app.tuning.check import Comparison
from app.tuning.history import History
from app.tuning.ledger import Ledger
from app.tuning.outlook import Outlook
from app.tuning.search import Findings


def verdict(ledger: Ledger, history: History) -> Comparison | None:
    """What the checks so far say, of the configurations in the latest."""
    checked = [one for one in ledger.latest("checked", []) if canonical(one) not in history.dropped]
    return check.winner(check.compare(history, checked, ledger.latest("measure", "kpi")))


def findings(
    ledger: Ledger, history: History, unseen: Collection[str], outlook: Outlook | None = None
) -> Findings:
    """`unseen` are the instances known to have played no part in choosing. `outlook` gives the estimates."""
    spent = sum(trial.outcome.seconds for trial in ledger.trials if trial.outcome)
    details: dict[str, Any] = {
        "seconds": spent,
        "runs": len(history.runs),
        "dropped": list(history.dropped.values()),
    }
    comparison = verdict(ledger, history)
    verified = comparison.configuration if comparison and comparison.verified else None
    if outlook:
        details |= _estimates(ledger, history, outlook, verified)
    remarks = _remarks(ledger, history, spent)
    if comparison is None or (gain := comparison.gain) is None:
        return Findings(" ".join([_unchecked(history), *remarks]), details=details)
    fresh = all(instance in unseen for instance in comparison.instances)
    details["check"] = comparison.report(spent) | {"held_back": fresh}
    sentences = _checked(comparison, gain, fresh)
    by_instance = check.compare_assigned(history, ledger.latest("assigned", {}), comparison.measure)
    if by_instance.gain:
        details["portfolio_check"] = by_instance.report(spent) | {"held_back": fresh}
        del details["portfolio_check"]["configuration"]
        sentences.append(
            f"Choosing from the portfolio for each instance saved {_figures(by_instance, by_instance.gain, fresh)}."
        )
    summary = " ".join([*sentences, *remarks])
    return Findings(summary, verified, gain if verified else None, details)


def _estimates(
    ledger: Ledger, history: History, outlook: Outlook, verified: Configuration | None
) -> dict[str, Any]:
    """Each best configuration so far is judged by all that is known now."""
    grid = outlook.surrogate.grid
    notes = [ledger.trials[head].note for head in ledger.heads]
    steps = [note for note in notes if "best" in note and canonical(note["best"]) not in history.dropped]
    best = verified or (steps[-1]["best"] if steps else {})
    others = [one for one in ledger.latest("complements", []) if canonical(one) not in history.dropped]
    return {
        "best": best,
        "ablation": contributions(outlook, grid.point(best)),
        "portfolio": [best, *others],
        "trajectory": [
            {
                "seconds": step["clock"],
                "gain": round(outlook.saving(grid.point(step["best"]), grid.default), 3),
                "configuration": step["best"],
            }
            for step in steps
        ],
    }


def _unchecked(history: History) -> str:
    if history.runs and all(run.failed for run in history.runs):
        return "Every run failed, so nothing changes. The runs' warnings say why."
    return "Too little was checked to tell a gain from luck, so nothing changes. Raise the budget to go on."


def _figures(comparison: Comparison, gain: Gain, fresh: bool) -> str:
    count = len(comparison.instances)
    what = "the remaining gap" if comparison.measure == "gap" else comparison.history.family.kpi.name
    where = f"{count} {'held-back ' * fresh}instance{'s' * (count > 1)}"
    return f"{gain.mean:.0%} of {what} (interval {gain.low:.0%} to {gain.high:.0%}) on {where}"


def _checked(comparison: Comparison, gain: Gain, fresh: bool) -> list[str]:
    figures = _figures(comparison, gain, fresh)
    if comparison.verified:
        sentences = [f"Verified: saves {figures}, with fresh seeds."]
    else:
        sentences = [f"No one configuration was verified to beat the default: the best saved {figures}."]
    if not fresh:
        sentences.append("Only the seeds are sure to be fresh, so other instances may gain less.")
    if comparison.measure == "gap" and not comparison.at_cutoff:
        sentences.append(
            "Runs did not finish and were stopped short of any cutoff, so the gap says little. "
            "Give the family a cutoff, and a budget of at least 30 times it."
        )
    return sentences


def _remarks(ledger: Ledger, history: History, spent: float) -> list[str]:
    remarks = []
    if others := len(ledger.latest("complements", [])):
        remarks.append(f"Parts of the family seem to prefer other settings: the portfolio has {others} more.")
    if history.dropped:
        remarks.append(f"Configurations dropped for returning another optimum: {len(history.dropped)}.")
    if ledger.clock > 0.95 * ledger.brief.budget > spent and not ledger.running:
        remarks.append(f"The solves are so short that {spent:.3g} s of the budget were enough.")
    return remarks
