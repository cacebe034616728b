"""Engines for divisibility, the ring of integers and sine waves."""

from typing import Any

from shatterkit.engines import tasks
from shatterkit.engines.engine import Engine
from shatterkit.engines.stability.witnesses import Ladder, ShatteredSet
from shatterkit.hypotheses.numeric import is_numeric
from shatterkit.hypotheses.special.sine import Sine


def _arithmetic(hypothesis: Any) -> bool:
    return is_numeric(hypothesis) and "divides/2" in hypothesis.structure.symbols


def _divisibility(hypothesis: Any) -> bool:
    return _arithmetic(hypothesis) and "+" not in hypothesis.structure.symbols


def _sine(hypothesis: Any) -> bool:
    return isinstance(hypothesis, Sine)


_SAME_IN_POSETS = (
    *(tasks.Nip, tasks.Stable, tasks.VcDimension, tasks.Growth),
    *(tasks.LadderIndex, tasks.LittlestoneDimension),
)

ENGINES = [
    Engine("arithmetic.independence:nip", tasks.Nip, _arithmetic, 2, local=True),
    Engine("arithmetic.independence:vc_dimension", tasks.VcDimension, _arithmetic, 2, local=True),
    Engine("arithmetic.independence:shattered_set", ShatteredSet, _arithmetic, 2, local=True),
    Engine("arithmetic.independence:ladder", Ladder, _arithmetic, 2, local=True),
    Engine(
        "arithmetic.bounded:vc_dimension", tasks.VcDimension, _arithmetic, 20, local=True, share=3
    ),
    *(
        Engine("arithmetic.posets:by_poset", t, _divisibility, 25, local=True)
        for t in _SAME_IN_POSETS
    ),
    Engine("arithmetic.exponents:traces", tasks.Traces, _arithmetic, 15, share=4),
    Engine("arithmetic.samples:realize", tasks.Realize, _arithmetic, 20),
    Engine("arithmetic.samples:shatters", tasks.Shatters, _arithmetic, 20),
    Engine("arithmetic.samples:traces", tasks.Traces, _arithmetic, 20),
    Engine("general.samples:count_by_listing", tasks.CountTraces, _arithmetic, 90, local=True),
    Engine("arithmetic.sine:independence", tasks.Nip, _sine, 1, local=True),
    Engine("arithmetic.sine:independence", tasks.VcDimension, _sine, 1, local=True),
    Engine("arithmetic.sine:shattered_set", ShatteredSet, _sine, 1, local=True),
    Engine("arithmetic.sine:realize", tasks.Realize, _sine, 1, local=True),
    Engine("arithmetic.sine:shatters", tasks.Shatters, _sine, 1, local=True),
    Engine("arithmetic.sine:traces", tasks.Traces, _sine, 1, local=True),
]
