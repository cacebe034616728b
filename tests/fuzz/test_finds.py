"""Inputs that the fuzzer found."""

import pytest

import shatterkit as sk


def test_a_long_word_after_a_bound_variable_does_not_hang_the_scanner():
    with pytest.raises(sk.InputError):
        sk.hypothesis("exists z " + "x" * 150 + " < ")


def test_a_theory_needs_a_name(tmp_path):
    (path := tmp_path / "theory.toml").write_text(
        'version = 1\nname = ""\nrelations = {}\naxioms = []'
    )
    with pytest.raises(sk.InputError, match="name is empty"):
        sk.hypothesis("x = y", over=str(path))


def test_a_field_has_no_absolute_value_even_of_a_number():
    with pytest.raises(sk.InputError, match="abs is not in the language"):
        sk.hypothesis("x * abs(2) = y", over="GF(5)")
