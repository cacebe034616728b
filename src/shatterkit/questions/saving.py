"""Answers as JSON documents, in the format that docs/evidence.md describes."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, cast

from shatterkit.core.answers import Answer, Quantity, Verdict
from shatterkit.core.errors import InputError
from shatterkit.core.evidence import Evidence
from shatterkit.core.growth import GrowthFunction
from shatterkit.core.numbers import Algebraic, number_json
from shatterkit.core.samples import Sample, label_of
from shatterkit.hypotheses.base import Hypothesis, hypothesis_from_json

FORMAT, SWEEP_FORMAT, VERSION = "shatterkit-answer", "shatterkit-sweep", 1


def key_of(question: str) -> str:
    """The key under which a question's answer is saved."""
    return "growth" if question == "growth_function" else question.removeprefix("is_")


def document(hypothesis: Hypothesis, answers: Mapping[str, Answer]) -> dict[str, Any]:
    """Answers about one hypothesis, by key, as one JSON object."""
    saved = {key: answer_json(answer) for key, answer in answers.items()}
    return {"format": FORMAT, "version": VERSION, "hypothesis": hypothesis.to_json(), **saved}


def to_json(answer: Answer | Mapping[str, Answer]) -> dict[str, Any]:
    """An answer or a report with its evidence, as ``--json`` prints it and ``verify`` reads it.

    >>> import shatterkit as sk
    >>> sk.to_json(sk.vc_dimension(sk.hypothesis("x > y")))["vc_dimension"]["upper"]
    1
    """
    if isinstance(answer, Mapping) and hasattr(answer, "hypothesis"):
        return document(answer.hypothesis, answer)
    subject = getattr(answer, "subject", None)
    if subject is None:
        raise InputError("only the answer to a question about a hypothesis can be saved")
    return document(subject.hypothesis, {key_of(subject.question): cast(Answer, answer)})


def answer_json(answer: Answer) -> dict[str, Any]:
    assert answer.subject is not None
    hypothesis = answer.subject.hypothesis

    def reason(evidence: Evidence) -> dict[str, Any]:
        return {
            "kind": evidence.kind,
            "summary": evidence.summary,
            **plain(evidence.data, hypothesis),
        }

    body: dict[str, Any]
    if isinstance(answer, Quantity):
        body = {
            "lower": number_json(answer.lower),
            "upper": number_json(answer.upper),
            "exact": answer.exact,
            "evidence": {
                "lower": reason(answer.evidence.lower),
                "upper": reason(answer.evidence.upper),
            },
        }
    elif isinstance(answer, Verdict):
        body = {"value": answer.outcome, "evidence": reason(answer.evidence)}
    else:
        assert isinstance(answer, GrowthFunction)
        body = {**growth_json(answer), "evidence": reason(answer.evidence)}
    arguments = dict(answer.subject.arguments)
    if given := arguments.get("given"):
        arguments["given"] = {
            "points": hypothesis.sample(list(given)),
            "labels": [*map(label_of, given.values())],
        }
    asked = {"question": answer.subject.question, "arguments": plain(arguments, hypothesis)}
    return {**body, "assumptions": list(answer.assumptions), **asked}


def growth_json(function: GrowthFunction) -> dict[str, Any]:
    return {
        "expr": None if function.form is None else str(function.expr),
        "valid_from": function.valid_from,
        "proved": function.proved,
        "upper_bound": str(function.upper_bound),
        "surprise_bound": str(function.surprise_bound),
    }


def plain(value: Any, hypothesis: Hypothesis) -> Any:
    """Evidence or arguments as JSON values."""
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, int | Fraction | float | Algebraic):
        return number_json(value)
    if isinstance(value, Sample):
        return hypothesis.encode_sample(value)
    if isinstance(value, Hypothesis) or hasattr(value, "to_json"):
        return value.to_json()
    if isinstance(value, Mapping):
        return {str(key): plain(item, hypothesis) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item, hypothesis) for item in value]
    return value.item() if hasattr(value, "item") else str(value)


def with_samples(data: Mapping[str, Any], hypothesis: Hypothesis) -> dict[str, Any]:
    """Saved evidence or arguments with their points read back."""
    return {
        key: hypothesis.decode_sample(value) if key.endswith("points") else value
        for key, value in data.items()
    }


def arguments_from_json(data: Mapping[str, Any], hypothesis: Hypothesis) -> dict[str, Any]:
    arguments = with_samples(data, hypothesis)
    if given := arguments.get("given"):
        points = hypothesis.present(hypothesis.decode_sample(given["points"]))
        arguments["given"] = dict(zip(points, given["labels"], strict=True))
    if arguments.get("within") is not None:
        arguments["within"] = hypothesis_from_json(arguments["within"])
    return arguments
