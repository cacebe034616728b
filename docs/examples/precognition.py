"""Five models of precognition, each compared with chance on twenty guessing studies.

H1  any hit rate is as likely as any other
H2  any rate above one half
H3  a rate near one half, blurred by noise of unknown size; one below 0.45 is read as its mirror
H4  like H3, with noise that shrinks as the study grows
H5  a normal distribution fitted to the first nine studies, so no fair test on those

Run: python docs/examples/precognition.py
"""

import functools

import numpy as np
from scipy.special import exp1, ndtr

import shatterkit as sk

# Hits and trials.
STUDIES = [
    *[(828, 1560), (238, 480), (246, 480), (536, 1080), (2790, 5400), (1274, 2400), (1186, 2400)],
    *[(1251, 2496), (1105, 2304), (59, 97), (58, 99), (1242, 2400), (1153, 2400), (109, 174)],
    *[(30, 66), (32, 53), (65, 108), (257, 479), (300, 557), (79, 176)],
]


def blurred_uniform(p):
    """The density of m + 0.05 U Z: m uniform on [0.45, 0.55], U on [0, 1], Z standard normal."""

    def below(t):
        return ndtr(t) + t * exp1(np.maximum(t * t / 2, 1e-300)) / (2 * np.sqrt(2 * np.pi))

    distance = np.abs(p - 0.5)  # by symmetry; the two terms then never cancel
    return 10 * (below((0.05 - distance) / 0.05) - below((-0.05 - distance) / 0.05))


def gauss_legendre(edges, order):
    """Nodes and weights for averaging over the range of ``edges``, a rule between each two."""
    nodes, weights = np.polynomial.legendre.leggauss(order)
    start, half = np.array(edges[:-1])[:, None], np.diff(edges)[:, None] / 2
    return (start + half * (1 + nodes)).ravel(), (half * weights).ravel()


@functools.cache
def shrinking_noise(trials):
    """H4: m + s Z / sqrt(trials), where s depends on m and on a uniform U. Then folded."""
    corner = 0.05 - 0.0065 / 0.38  # where the spread of s starts to narrow
    # The fold takes effect only very near m = 0.45, so the nodes crowd there.
    edges = [-0.05, -0.0499, -0.0495, -0.047, -corner, -0.016, 0, 0.016, corner, 0.05]
    offsets, offset_weights = gauss_legendre(edges, 8)
    spreads, spread_weights = gauss_legendre([-1, 1], 2)
    c, u = (grid.ravel() for grid in np.meshgrid(offsets, spreads))
    s = 0.045 - 11.3743730736561 * c**2 - 6207.21103956717 * c**4 + 1409626.43860565 * c**6
    s += u * np.minimum(0.0065, 0.38 * (0.05 - np.abs(c)))
    weights = np.outer(spread_weights, offset_weights).ravel()
    noise = sk.bayes.normal_mixture(0.5 + c, np.abs(s) / np.sqrt(trials), weights)
    return sk.bayes.folded(noise, below=0.45)


def models():
    """Each model's prior, or for H4 its prior for each study."""
    return {
        "H1": sk.bayes.uniform(0, 1),
        "H2": sk.bayes.uniform(0.5, 1),
        "H3": sk.bayes.folded(sk.bayes.density(blurred_uniform, breaks=[0.45, 0.55]), below=0.45),
        "H4": [shrinking_noise(trials) for _, trials in STUDIES],
        "H5": sk.bayes.normal(0.5082795699, 0.0176074877),
    }


def main():
    priors = models()
    results = [sk.bayes.combine(STUDIES, prior, rates="separate") for prior in priors.values()]

    def show(title, values):
        cells = (value if isinstance(value, str) else f"{value:.5g}" for value in values)
        print(f"{title:<24}" + "".join(f"{cell:>21}" for cell in cells))

    show("hits/trials", priors)
    for index, (hits, trials) in enumerate(STUDIES):
        show(f"{hits}/{trials}", [result.factors[index] for result in results])
    print()
    show("a rate for each study", [result.factor for result in results])
    show("  grade", [result.grade for result in results])
    show("  least without one", [min(result.leave_one_out) for result in results])
    show("  most without one", [max(result.leave_one_out) for result in results])
    shared = [
        "-" if name == "H4" else sk.bayes.combine(STUDIES, prior, rates="shared").factor
        for name, prior in priors.items()
    ]
    show("one shared rate", shared)


if __name__ == "__main__":
    main()
