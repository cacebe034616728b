"""Engines for stability, ladders and mistake trees."""

import math

from shatterkit.engines import tasks
from shatterkit.engines.engine import Engine, always
from shatterkit.engines.stability.witnesses import Ladder, ShatteredSet
from shatterkit.hypotheses.base import Hypothesis
from shatterkit.hypotheses.definable import Definable
from shatterkit.hypotheses.numeric import is_numeric


def _definable(hypothesis: Hypothesis) -> bool:
    return isinstance(hypothesis, Definable)


def _infinite(hypothesis: Hypothesis) -> bool:
    return hypothesis.domain_size in (None, math.inf)


def _may_have_ip(hypothesis: Hypothesis) -> bool:
    """Homogeneous structures have a direct test for instability."""
    if isinstance(hypothesis, Definable):
        return is_numeric(hypothesis) and not hypothesis.structure.classification.nip
    return _infinite(hypothesis)


_ORDER_TASKS = (tasks.Stable, tasks.LadderIndex, tasks.LittlestoneDimension)

ENGINES = [
    *(Engine("stability.implications:by_equations", t, is_numeric, 5, True) for t in _ORDER_TASKS),
    *(
        Engine("stability.implications:by_independence", t, _may_have_ip, 20, True)
        for t in _ORDER_TASKS
    ),
    *(Engine("stability.curves:instability", t, is_numeric, 30, share=0.5) for t in _ORDER_TASKS),
    Engine("stability.implications:stable_by_ladders", tasks.Stable, is_numeric, 50, local=True),
    *(
        Engine("stability.implications:at_least_dimension", t, _infinite, 55, True, share=0.5)
        for t in _ORDER_TASKS[1:]
    ),
    Engine("stability.searches:ladder_index", tasks.LadderIndex, _definable, 40),
    Engine("stability.searches:littlestone", tasks.LittlestoneDimension, _definable, 40, share=2),
    Engine(
        "stability.implications:trees_by_ladders",
        tasks.LittlestoneDimension,
        _definable,
        50,
        local=True,
    ),
    Engine("stability.implications:set_by_dimension", ShatteredSet, always, 60, local=True),
    Engine("stability.curves:ladder", Ladder, is_numeric, 30),
    Engine("stability.implications:ladder_by_shattering", Ladder, _may_have_ip, 50, local=True),
    Engine("stability.implications:ladder_by_index", Ladder, always, 60, local=True),
    Engine("stability.searches:ladder", Ladder, _definable, 70, fallback=True),
]
