"""The VC dimension of the translates of the squares modulo p, beside the bound log2(p).

    python squares_mod_p.py                              # the primes up to 100
    python squares_mod_p.py --last 600 --timeout 60      # a minute for each prime
    python squares_mod_p.py --nonzero                    # 0 does not count as a square

A row with two bounds was not settled in the time. Its witness is still shattered.
"""

import argparse
import math
import time

import shatterkit as sk


def primes(first: int, last: int) -> list[int]:
    candidates = range(max(first, 2), last + 1)
    return [n for n in candidates if all(n % d for d in range(2, math.isqrt(n) + 1))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--first", type=int, default=5)
    parser.add_argument("--last", type=int, default=100)
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each prime")
    parser.add_argument("--nonzero", action="store_true", help="leave 0 out of the squares")
    options = parser.parse_args()

    formula = "phi(x; y) := exists z. x - y = z^2" + " & z != 0" * options.nonzero
    print("| p | VC dimension | floor(log2 p) | Shattered set | Seconds |\n|---|---|---|---|---|")
    for p in primes(options.first, options.last):
        started = time.perf_counter()
        squares = sk.hypothesis(formula, over=f"GF({p})")
        dimension = sk.vc_dimension(squares, timeout=options.timeout)
        seconds = time.perf_counter() - started
        witness = dimension.evidence.lower["points"] if dimension.lower > 0 else []
        row = [p, dimension.headline, p.bit_length() - 1, witness, f"{seconds:.2f}"]
        print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
