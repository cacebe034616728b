import math
from fractions import Fraction

import mpmath
import pytest
import scipy.stats
import sympy
from hypothesis import given
from hypothesis import strategies as st
from support.examples import script

import shatterkit as sk

B = sk.bayes
# H1 to H5 on each of the twenty studies.
FACTORS = [
    (0.608297, 1.20742, 4.77744, 5.69859, 6.54535),
    (0.0580744, 0.0496714, 0.484648, 0.562169, 0.733197),
    (0.0663402, 0.0939166, 0.552622, 0.627902, 0.909853),
    (0.0392557, 0.0317096, 0.345078, 0.391641, 0.589703),
    (0.34252, 0.68014, 2.98812, 3.42441, 6.55995),
    (2.45516, 4.90414, 19.3199, 23.8277, 26.0718),
    (0.030111, 0.0170946, 0.26855, 0.300961, 0.464205),
    (0.0252603, 0.0276744, 0.22627, 0.252485, 0.468149),
    (0.17755, 0.00891609, 1.50319, 1.771, 1.2971),
    (1.21923, 2.39778, 2.59244, 1.55119, 1.62697),
    (0.534031, 1.02073, 1.75979, 1.2752, 1.40618),
    (0.111198, 0.212782, 0.95818, 1.11073, 1.96809),
    (0.161122, 0.00886843, 1.37214, 1.60837, 1.23812),
    (25.3591, 50.6972, 23.0282, 5.48856, 4.36394),
    (0.19963, 0.0925919, 0.814588, 0.949144, 0.887775),
    (0.524551, 0.978982, 1.4104, 1.10424, 1.22505),
    (1.11993, 2.2011, 2.64932, 1.59475, 1.6669),
    (0.205061, 0.387554, 1.47851, 1.48687, 1.76152),
    (0.278487, 0.537866, 1.98456, 1.97107, 2.20808),
    (0.235306, 0.0413902, 0.916063, 1.14991, 0.820096),
]
counts = st.integers(0, 300).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


def near(value, error=1e-7):
    return pytest.approx(value, rel=error, abs=0)


def test_the_precognition_table():
    example = script("precognition.py")
    studies, priors = example["STUDIES"], example["models"]()
    results = [B.combine(studies, prior, rates="separate") for prior in priors.values()]
    for result, expected in zip(results, zip(*FACTORS, strict=True), strict=True):
        assert result.factors == near(list(expected), 6e-6)
    products = [4.870712e-12, 1.012857e-12, 2631.113, 945.0842, 17463.79]
    assert [result.factor for result in results] == near(products, 5e-6)
    del priors["H4"]
    shared = [B.combine(studies, prior, rates="shared").factor for prior in priors.values()]
    assert shared == near([0.5968897, 1.191829, 5.351573, 13.29284], 1e-6)


@given(counts)
def test_uniform_priors_have_closed_forms(study):
    k, n = study
    whole = Fraction(2**n, (n + 1) * math.comb(n, k))
    upper = whole * sum(math.comb(n + 1, i) for i in range(k + 1)) / 2**n
    assert B.factor(k, n, B.uniform()) == near(float(whole))
    assert B.factor(k, n, B.uniform(0.5, 1)) == near(float(upper))
    assert B.factor(k, n, B.uniform(0.5, 1), against=B.uniform()) == near(float(upper / whole))


@given(
    st.sampled_from([1, 7, 1000, 10**7, 10**12, 10**15]),
    st.sampled_from([0, 1, Fraction(1, 2), Fraction(1, 3), Fraction(500001, 10**6)]),
    st.tuples(*[st.sampled_from([1e-4, 0.5, 1, 3, 400, 1e9])] * 2),
)
def test_beta_priors_agree_with_the_beta_function(n, share, shapes):
    k, (a, b) = int(n * share), map(mpmath.mpf, shapes)
    with mpmath.workdps(60):
        exact = mpmath.log(mpmath.beta(a + k, b + n - k) / mpmath.beta(a, b) * mpmath.mpf(2) ** n)
    assert B.log_factor(k, n, B.beta(*shapes)) == pytest.approx(float(exact), rel=1e-12, abs=1e-6)


@given(counts, st.floats(0, 1), st.sampled_from([0.001, 0.03, 2]))
def test_three_ways_to_give_a_normal_prior(study, mean, sd):
    mean = round(mean, 6)
    expected = pytest.approx(B.log_factor(*study, B.normal(mean, sd)), abs=1e-6)
    assert B.log_factor(*study, scipy.stats.norm(mean, sd)) == expected
    given = B.density(lambda p: -((p - mean) ** 2) / (2 * sd**2), log=True, normalize=True)
    assert B.log_factor(*study, given) == expected


@given(counts, st.sampled_from([0.2, 0.45, 0.5, 0.7]), st.sampled_from([0, 0.3, 0.9]))
def test_folding_agrees_with_the_folded_density(study, first, second):
    def fold(density, cut):
        return lambda p: (p >= cut) * density(p) + (1 - p < cut) * density(1 - p)

    by_density = B.density(fold(fold(lambda p: 2 * p, first), second))
    folded = B.folded(B.folded(B.beta(2, 1), first), second)
    assert B.factor(*study, folded, against=by_density) == near(1, 1e-6)


def test_mixtures_points_and_scalar_densities():
    mixed = B.mixture([0.5, B.folded(0.1), B.uniform()], [2, 1, 1])
    assert B.factor(2, 2, mixed) == near(0.5 + 0.25 * 1.8**2 + 0.25 * 4 / 3)
    assert B.factor(2, 2, lambda p: 2 if p > 0.5 else 0) == near(7 / 3)
    assert B.factor(2, 2, scipy.stats.beta(0.1, b=0.1)) == near(4 * 0.5 * 1.1 / 1.2)
    assert (B.factor(1, 2, 1), B.factor(1, 2, 0.5, against=0)) == (0, math.inf)


def test_logarithms_never_overflow():
    n = 10**9
    assert B.log_factor(n, n, B.uniform()) == near(n * math.log(2) - math.log(n + 1), 1e-14)
    assert B.factor(n, n, B.uniform()) == math.inf
    assert math.isfinite(B.log_factor(10**15, 10**15, B.beta(1e-4, 1e-4)))
    assert B.factor(n, n, B.uniform(0.5, 1), against=B.uniform()) == near(2)


def test_a_density_that_underflows_is_not_guessed_at():
    def narrow(p):
        return math.exp(-((p - 0.5) ** 2) / 2e-5) / math.sqrt(2e-5 * math.pi)

    with pytest.raises(sk.Undecided, match="log=True"):
        B.log_factor(900_000, 1_000_000, narrow)


@pytest.mark.parametrize("rates", ["separate", "shared"])
def test_leaving_one_out(rates):
    studies, prior = [(6, 10), (0, 3), (40, 55)], B.beta(2, 3)
    others = [B.combine(studies[:i] + studies[i + 1 :], prior, rates=rates) for i in range(3)]
    assert B.combine(studies, prior, rates=rates).leave_one_out == near([o.factor for o in others])


def test_grades():
    assert [B.grade(factor) for factor in (2, 3, 3.1, 20.5, 151, math.inf, 0.4, 0)] == [
        *["slight", "slight", "positive", "strong", "very strong", "very strong"],
        *["slight against", "very strong against"],
    ]


@pytest.mark.parametrize(
    ("ask", "complaint"),
    [
        (lambda: B.combine([(1, 2), (1, 2)], B.uniform()), "separate"),
        (lambda: B.combine([(1, 2), (3, 2)], B.uniform(), rates="shared"), "study 2"),
        (lambda: B.factor(1, 2, 0, against=1), "impossible"),
        (lambda: B.factor(1.5, 2, 0.5), "whole number"),
        (lambda: B.uniform(0.6, 0.4), "exceed"),
        (lambda: B.uniform(0, 2), "between 0 and 1"),
        (lambda: B.normal(0.5, 0), "sd"),
        (lambda: B.beta(math.nan, 1), "a must"),
        (lambda: B.mixture([0.5], [-1]), "weight"),
        (lambda: B.density(lambda p: p), "integrates to 0.5"),
        (lambda: B.density(lambda p: 4 * p - 1), "not negative"),
        (lambda: B.factor(1, 2, scipy.stats.binom(3, 0.5)), "continuous"),
        (lambda: B.factor(1, 2, scipy.stats.uniform(2, 3)), "no mass"),
        (lambda: B.maximum_likelihood(1, 2, "(1/2, 1/2)"), "empty"),
        (lambda: B.maximum_likelihood(1, 2, "[0, 1] {1}"), "cannot read"),
    ],
)
def test_bad_input(ask, complaint):
    with pytest.raises(sk.InputError, match=complaint):
        ask()


HALF, QUARTER = Fraction(1, 2), Fraction(1, 4)


@pytest.mark.parametrize(
    ("rates", "supremum", "maximizers"),
    [
        ("[0,1]", QUARTER, (HALF,)),
        ("{0,1}", 0, (0, 1)),
        ("[0,1] minus {1/2}", QUARTER, ()),
        (sympy.Interval(0, 1) - sympy.FiniteSet(sympy.S.Half), QUARTER, ()),
        ("[0, 1] \\ (1/4, 3/4)", Fraction(3, 16), (QUARTER, 1 - QUARTER)),
        ("[0, 0.25) U {0.75}", Fraction(3, 16), (1 - QUARTER,)),
        ("(0, 0.3) U {0.75}", Fraction(21, 100), ()),
    ],
)
def test_maximum_likelihood_of_one_head_and_one_tail(rates, supremum, maximizers):
    found = B.maximum_likelihood(1, 2, rates)
    assert (found.supremum, found.maximizers) == (supremum, maximizers)


@given(
    counts.filter(lambda study: study[1]),
    st.sets(st.fractions(0, 1, max_denominator=6), min_size=1),
)
def test_maximum_likelihood_on_finite_sets(study, rates):
    k, n = study
    values = {rate: rate**k * (1 - rate) ** (n - k) for rate in sorted(rates)}
    found = B.maximum_likelihood(k, n, rates)
    assert found.supremum == max(values.values())
    assert list(found.maximizers) == [rate for rate in values if values[rate] == found.supremum]


def test_near_ties_in_huge_samples():
    n = 10**15
    assert B.maximum_likelihood(n // 2, n, [0.4, 0.6]).maximizers == (
        Fraction(2, 5),
        Fraction(3, 5),
    )
    assert B.maximum_likelihood(n // 2 + 1, n, [0.4, 0.6]).maximizers == (Fraction(3, 5),)
    assert B.flawless_rate(100, 0.01) == near(0.999899502, 1e-9)
