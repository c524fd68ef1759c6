"""The first paper's study: configuring a solver for each instance of the assembly plant."""

from functools import partial
from pathlib import Path
from typing import Any

from app.solvers.process import SolverProcess
from app.studies.assembly import plots, tables
from app.studies.assembly.experiment import METRICS, CaseBase, replications
from app.studies.assembly.lab import Lab
from app.studies.assembly.presets import PRESETS
from app.studies.journal import Progress, open_journal, preset_named
from app.studies.output import publish


def run(
    out: Path, preset: str = "small", seed: int = 0, progress: Progress = lambda *step: None
) -> dict[str, Any]:
    """Writes tables and plots to `out`, carrying on from any solves that an earlier run left there."""
    plan = preset_named(preset, PRESETS)
    about: dict[str, Any] = {"study": "assembly", "preset": preset, "seed": seed}
    with open_journal(out, **about) as journal, SolverProcess() as process:
        lab = Lab(plan, seed, process, journal, progress)
        bases = [CaseBase(lab, budget, progress) for budget in plan.budgets]
        lines = tables.with_reductions(replications(bases, seed, progress))
        results = {
            "Case bases": tables.case_bases(bases),
            "Reductions": tables.reductions(lines),
            "Effects of size and budget": tables.effects(lines),
            "Robustness": tables.robustness(lines),
            "Portfolios": tables.portfolios(lines),
        }
    capped = float(lines["default timeouts"].mean()) / plan.seeds
    about |= {"solver": lab.family.solver, "kpi": lab.family.kpi, "default_runs_capped": capped}
    figures = {
        **{
            f"reduction-{key}": partial(plots.reduction, results["Reductions"], name)
            for key, name in METRICS.items()
        },
        "robustness": partial(plots.robustness, results["Robustness"]),
        "portfolios": partial(plots.portfolios, results["Portfolios"]),
    }
    return publish(out, about, results, figures)
