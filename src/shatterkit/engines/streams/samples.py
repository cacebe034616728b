"""Questions about given positions."""

from shatterkit.core.evidence import Evidence
from shatterkit.core.samples import labels_of
from shatterkit.engines import findings, tasks
from shatterkit.engines.engine import Board, Findings, decided, exactly
from shatterkit.engines.falsification.tasks import CountInterior, Interior
from shatterkit.hypotheses.stream import Stream
from shatterkit.logic.omega import runs

_MOST_WITNESSED = 4


def described(stream: Stream) -> str:
    return f"the {len(stream.closure.rows)}-state automaton of its beginnings"


def count_traces(stream: Stream, task: tasks.CountTraces, board: Board) -> Findings:
    count = runs.count_traces(stream.closure, stream.ranks(task.sample))
    yield exactly(count, Evidence("automaton", f"counted in {described(stream)}"))


def shatters(stream: Stream, task: tasks.Shatters, board: Board) -> Findings:
    sample, size = task.sample, len(task.sample)
    if (mask := runs.missing_labeling(stream.closure, stream.ranks(sample))) is not None:
        yield findings.missing(sample, mask)
    elif size <= _MOST_WITNESSED and stream.member(sample, [False] * size):
        members = {m: stream.member(sample, labels_of(m, size)) for m in range(1 << size)}
        yield decided(True, findings.shattered(sample, members))
    else:
        yield decided(True, findings.shattered(sample))


def surely_co_dense(stream: Stream) -> bool:
    """A nowhere dense class is co-dense, and that needs no complement."""
    return stream.closure.universal is None


def count_interior(stream: Stream, task: CountInterior, board: Board) -> Findings:
    count = 1 << len(task.sample)
    if not surely_co_dense(stream):
        count = runs.count_traces(stream.complement().closure, stream.ranks(task.sample))
    evidence = Evidence("automaton", "the other labelings are traces of the complement")
    yield exactly((1 << len(task.sample)) - count, evidence)


def is_interior(stream: Stream, task: Interior, board: Board) -> Findings:
    interior = not surely_co_dense(stream) and (
        stream.complement().conflict(task.sample, task.labels) is not None
    )
    yield decided(interior, Evidence("automaton", "by the automaton of the complement"))
