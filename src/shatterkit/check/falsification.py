"""Rechecks refutations, crucial experiments, and what a stream's automaton is said to show."""

from collections.abc import Sequence
from typing import Any

from shatterkit.check.claims import Claim, require
from shatterkit.core.samples import Sample, label_of, labels_of, mask_of, mask_of_signs
from shatterkit.hypotheses.homogeneous import is_homogeneous, relational_form
from shatterkit.hypotheses.numeric import is_numeric, numeric_form
from shatterkit.hypotheses.positions import LONGEST_PATTERN
from shatterkit.hypotheses.stream import Stream, automaton


def _labels(claim: Claim) -> tuple[bool, ...]:
    size = len(claim.data["points"])
    return labels_of(mask_of_signs(claim.data["labeling"], size), size)


def _refutes(hypothesis: Any, sample: Sample, labels: Sequence[bool]) -> str | None:
    """Test the labeling afresh, where the kind of class has a direct way to."""
    if is_numeric(hypothesis):
        from shatterkit.check.problems.labelings import Labeler

        fits = Labeler(numeric_form(hypothesis), sample).realizes(mask_of(labels))
    elif is_homogeneous(hypothesis):
        from shatterkit.check.problems.extensions import Extensions

        fits = Extensions(relational_form(hypothesis), sample).realizes(mask_of(labels))
    elif hasattr(hypothesis, "conflict"):
        fits = hypothesis.conflict(sample, labels) is None
    elif hasattr(hypothesis, "count_extending"):
        fits = hypothesis.count_extending(sample, labels) > 0
    else:
        return None
    require(not fits, "a member gives that outcome")
    return f"checked that no member gives that outcome on its {len(sample)} points"


def refuting(claim: Claim) -> str | None:
    """The observations at the given indices are impossible together."""
    sample, labels = claim.arguments["points"], [*map(label_of, claim.arguments["labels"])]
    indices = claim.data["indices"]
    require(len(set(indices)) == len(indices) and min(indices, default=0) >= 0, "bad indices")
    part, outcome = Sample(sample[i] for i in indices), tuple(labels[i] for i in indices)
    stated = map(claim.hypothesis.encode_sample, (part, claim.data["points"]))
    require(next(stated) == next(stated) and outcome == _labels(claim), "those were not observed")
    return _refutes(claim.hypothesis, part, outcome)


def crucial(claim: Claim) -> str | None:
    """The outcome of the experiment, with the observations given, is impossible."""
    hypothesis, points, given = claim.hypothesis, claim.data["points"], claim.arguments.get("given")
    if claim.question == "popper_dimension":
        require(len(points) <= claim.value, f"the experiment has {len(points)} points")
    if not given:
        return _refutes(hypothesis, points, _labels(claim))
    observed = hypothesis.sample(list(given))
    sample = claim.data.get("all_points") or Sample((*observed, *points))
    require(len(set(sample)) == len(observed) + len(points), "a point is observed already")
    starts = map(hypothesis.encode_sample, (Sample(sample[: len(observed)]), observed))
    require(next(starts) == next(starts), "the experiment follows other observations")
    return _refutes(hypothesis, sample, (*map(label_of, given.values()), *_labels(claim)))


def forbidden_word(claim: Claim) -> str:
    """A word that no state can read could be observed after anything else."""
    require(isinstance(claim.hypothesis, Stream), "the class is not a stream")
    machine, word = automaton(claim.hypothesis), claim.data["word"]
    require(isinstance(word, str) and not word.strip("01"), "the word is not of 0s and 1s")
    states = frozenset(range(len(machine.edges)))
    for letter in word:
        states = machine.after(states, int(letter))
    require(not states, "the word occurs in a member")
    return "rebuilt the automaton, and checked that the word occurs in no member"


def free_positions(claim: Claim) -> str | None:
    """On the progression, the stream is dense."""
    require(isinstance(claim.hypothesis, Stream), "the class is not a stream")
    period = claim.data["step"] * len(claim.hypothesis.positions.cycle)
    if claim.data["start"] + period + len(claim.hypothesis.positions.prefix) > LONGEST_PATTERN:
        return None
    part = claim.hypothesis.restrict(slice(claim.data["start"], None, claim.data["step"]))
    require(isinstance(part, Stream) and part.closure.universal == 0, "a labeling there is missing")
    return "restricted the automaton to those positions, and found every labeling"


CHECKERS = {
    ("is_consistent", "no", "refuting"): refuting,
    ("severe_test", "no", "refuting"): refuting,
    ("popper_dimension", "upper", "crucial"): crucial,
    ("is_dense", "no", "crucial"): crucial,
    ("is_always_falsifiable", "yes", "forbidden-word"): forbidden_word,
    ("is_hereditarily_falsifiable", "no", "free-positions"): free_positions,
    ("is_nip", "no", "free-positions"): free_positions,
    ("vc_dimension", "lower", "free-positions"): free_positions,
}
