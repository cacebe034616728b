"""Popper dimension, always-falsifiability and interior patterns, for every kind of class."""

from collections.abc import Callable
from typing import Any

from shatterkit.engines.engine import Engine, always
from shatterkit.engines.falsification import tasks
from shatterkit.engines.tasks import Task
from shatterkit.hypotheses.cofinite import AllExcept
from shatterkit.hypotheses.conjunctions import Conjunctions
from shatterkit.hypotheses.finite import FiniteClass
from shatterkit.hypotheses.homogeneous import is_homogeneous
from shatterkit.hypotheses.numeric import is_numeric, is_on_a_line
from shatterkit.hypotheses.special.sine import Sine


def _finite(hypothesis: object) -> bool:
    return isinstance(hypothesis, FiniteClass)


def _cofinite(hypothesis: object) -> bool:
    return isinstance(hypothesis, AllExcept)


def _conjunctions(hypothesis: object) -> bool:
    return isinstance(hypothesis, Conjunctions)


def _countable(hypothesis: object) -> bool:
    return _finite(hypothesis) or _conjunctions(hypothesis)


def _sine(hypothesis: object) -> bool:
    return isinstance(hypothesis, Sine)


def _local(
    target: str, task: type[Task], applies: Callable[[Any], bool], cost: int, **options: Any
) -> Engine:
    return Engine(f"falsification.{target}", task, applies, cost, local=True, **options)


ENGINES = [
    _local("experiments:refuted_already", tasks.PopperDimension, always, 0),
    _local("finite:of_cofinite", tasks.PopperDimension, _cofinite, 5),
    _local("conjunctions:small_experiments", tasks.PopperDimension, _conjunctions, 5),
    _local("line:smallest_experiment", tasks.PopperDimension, is_on_a_line, 5),
    _local("finite:smallest_experiment", tasks.PopperDimension, always, 10),
    _local("interpolation:lower_bound", tasks.PopperDimension, is_numeric, 15),
    _local("experiments:among_nearby_points", tasks.PopperDimension, always, 20),
    Engine("falsification.solver:smallest_experiment", tasks.PopperDimension, is_numeric, 30),
    Engine(
        "falsification.homogeneous:smallest_experiment", tasks.PopperDimension, is_homogeneous, 30
    ),
    Engine("falsification.homogeneous:uniform_member", tasks.PopperDimension, is_homogeneous, 25),
    Engine(
        "falsification.homogeneous:always_falsifiable",
        tasks.AlwaysFalsifiable,
        is_homogeneous,
        60,
        fallback=True,
    ),
    _local("experiments:past_the_dimension", tasks.PopperDimension, always, 40, fallback=True),
    _local("sine:always_falsifiable", tasks.AlwaysFalsifiable, _sine, 1),
    _local("sine:hereditarily_falsifiable", tasks.HereditarilyFalsifiable, _sine, 1),
    _local("density:always_falsifiable", tasks.AlwaysFalsifiable, always, 50),
    _local("density:hereditarily_falsifiable", tasks.HereditarilyFalsifiable, always, 50),
    _local("density:co_dense", tasks.CoDense, always, 50),
    _local("interior:too_few_members", tasks.CountInterior, _countable, 1),
    _local("interior:too_few_members", tasks.Interior, _countable, 1),
    _local("interior:count_in_finite", tasks.CountInterior, _finite, 5),
    _local("interior:decide_in_finite", tasks.Interior, _finite, 5),
    _local("interior:count", tasks.CountInterior, always, 50, fallback=True),
    _local("interior:decide", tasks.Interior, always, 50, fallback=True),
]
