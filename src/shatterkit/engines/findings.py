"""Findings that many engines make, worded once."""

import itertools
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from shatterkit.core import limits
from shatterkit.core.evidence import Evidence
from shatterkit.core.samples import Sample, mask_of, signs_of
from shatterkit.engines.engine import Finding, decided

LISTED = Evidence("enumeration", "every trace was listed")


def shattered(sample: Sample, members: Mapping[int, Any] | None = None) -> Evidence:
    """The sample is shattered. A member for each labeling is kept if there are not too many."""
    size = len(sample)
    summary = "{points} is shattered" if size else "the class has a member"
    if members is None or size > limits.WITNESSED_POINTS:
        return Evidence("shattered-points", summary, {"points": sample})
    listed = {signs_of(mask, size): members[mask] for mask in range(1 << size)}
    return Evidence("shattered", summary, {"points": sample, "members": listed})


def missing(sample: Sample, mask: int) -> Finding:
    """The sample is not shattered, for lack of this labeling."""
    signs = signs_of(mask, len(sample))
    shown = " ".join(signs[:40]) + " …" * (len(signs) > 40)
    summary = f"the labeling {shown} is missing" if sample else "the class is empty"
    return decided(False, Evidence("missing", summary, {"points": sample, "missing": signs}))


def shattering(sample: Sample, traces: Collection[int]) -> Finding:
    """Whether these traces, which may map to members, shatter the sample."""
    if len(traces) == 1 << len(sample):
        return decided(True, shattered(sample, traces if isinstance(traces, Mapping) else None))
    return missing(sample, next(m for m in hardest_first(len(sample)) if m not in traces))


def realized(member: Any) -> Finding:
    """A member gives the sample its labels."""
    return decided(True, Evidence("member", "a member gives these labels", {"member": member}))


def refuted(sample: Sample, labels: Collection[bool]) -> Finding:
    """No member gives these points, which may be only part of the sample, these labels."""
    data = {"points": sample, "labeling": signs_of(mask_of(labels), len(sample))}
    summary = "no member labels {points} as observed" if sample else "the class is empty"
    return decided(False, Evidence("refuted", summary, data))


def hardest_first(size: int) -> Iterator[int]:
    """Each labeling once: the alternating and constant ones, then those that single out one."""
    full = (1 << size) - 1
    alternating = ((1 << (size + size % 2)) - 1) // 3
    seen = set()
    for first in itertools.chain([alternating, full], (full ^ 1 << i for i in range(size))):
        for mask in (first, full ^ first):
            if mask not in seen:
                seen.add(mask)
                yield mask
    # Counting in Gray code around the alternating labeling puts many changes of sign early.
    for count in range(full + 1):
        if (mask := alternating ^ count ^ count >> 1) not in seen:
            yield mask
