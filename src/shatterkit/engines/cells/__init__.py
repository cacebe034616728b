"""Traces on given points, from the cells into which the points cut the space of parameters."""

from shatterkit.engines import tasks
from shatterkit.engines.engine import Engine
from shatterkit.hypotheses.numeric import is_numeric

ENGINES = [
    Engine("cells.engines:traces", tasks.Traces, is_numeric, 20, local=True),
    Engine("cells.engines:count_traces", tasks.CountTraces, is_numeric, 20, local=True),
    Engine("cells.engines:shatters", tasks.Shatters, is_numeric, 20, local=True),
]
