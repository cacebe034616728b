import json

import pytest
from support.cli import run, run_json
from support.examples import DAYS, MOVIE, MOVIES, WEATHER

import shatterkit as sk

SPORT = [
    ["", *WEATHER, "enjoy"],
    *([str(row), *point, "yes" if label else "no"] for row, (point, label) in enumerate(DAYS, 1)),
]
MOVIE_ROWS = [[*MOVIE, "liked"], *([*point, str(int(label))] for point, label in MOVIES)]


@pytest.fixture
def save(tmp_path):
    def write(rows, separator=","):
        text = rows if isinstance(rows, str) else "\r\n".join(map(separator.join, rows))
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return tmp_path / "table.csv"

    return write


def refusal(*arguments):
    result = run(*arguments)
    assert result.exit_code == 2, result.output
    return result.stderr


@pytest.mark.parametrize(
    "rows",
    [
        SPORT,
        [["Days that are good for sport"], [], *SPORT],
        [SPORT[0][1:], *SPORT[1:]],
        [row[1:] for row in SPORT[1:]],
        SPORT[1:],
        [[*row[1:], row[0]] for row in SPORT],
        [[row[-1], *row[1:-1]] for row in [[*SPORT[0][:-1], "Class"], *SPORT[1:]]],
        [*SPORT[:2], [cell.upper() for cell in SPORT[2]], *SPORT[3:]],
    ],
)
@pytest.mark.parametrize("separator", ",;\t")
def test_learn_reads_the_table_as_it_was_saved(save, rows, separator):
    report = run_json("learn", save(rows, separator))
    assert report["specific"] == [["sunny", "warm", None, "strong", None, None]]
    assert (report["size"], report["general_size"]) == (3, 2)


def test_learn_with_more_values_and_predictions(save):
    day = "Sunny,warm,normal,weak,warm,same"
    assert "--values wind=weak" in refusal("learn", save(SPORT), "--predict", day)
    report = run_json("learn", save(SPORT), "--values", "Wind=weak", "--predict", day)
    (prediction,) = report["predictions"]
    assert (report["size"], prediction["label"]) == (6, "undetermined")
    assert prediction["votes"] == {"yes": 3, "no": 3}


def test_learn_step_by_step_and_without_bias(save):
    arguments = ["learn", save(MOVIE_ROWS), "--values", "genre=Drama", "--steps"]
    assert [step["size"] for step in run_json(*arguments)["steps"]] == [46, 8, 7, 3, 2, 1]
    assert run_json(*arguments, "--unbiased")["size"] == 2048
    assert r"\end{tabular}" in run(*arguments, "--latex").stdout


def test_learn_names_the_lines_that_conflict(save):
    path = save("kind,a,b\n\ne,?,u\np,v,u\ne,w,u\n")
    assert "--positive" in refusal("learn", path)
    report = run_json("learn", path, "--label", "kind", "--positive", "e", "--best")
    assert (report["consistent"], report["conflict_lines"]) == (False, [3, 4, 5])
    assert report["fits"]["conjunctions"]["errors"]["upper"] == 1
    assert "line 4: (v, u) no" in run("learn", path, "--label", "1", "--positive", "e").stdout


def test_learn_in_classes_given_by_formulas(save):
    path = save([["label", "x"], *([str(x // 100 % 2), f"{x},5"] for x in range(500))], ";")
    report = run_json("learn", path, "--class", "rays", "--class", "intervals(k=2)")
    assert [fit["errors"]["upper"] for fit in report["fits"].values()] == [200, 0]
    assert report["best"] == "intervals(k=2)"
    text = run("learn", path, "--class", "intervals(k=2)", "--predict", "150").stdout
    assert "150: yes" in text and "0 of 500" in text


@pytest.mark.parametrize(
    ("text", "options", "complaint"),
    [
        ("", [], "no rows"),
        ("a,label\nu,yes\nv\nu,yes", [], "line 3: the cell for 'label' is empty"),
        ("a,b\nu,yes\nv,no\nw,yse\nv,no", [], "line 4"),
        ("a,b\nu,yes\nv,no,no\nw,no", [], "line 3: expected 2 cells"),
        ("a,b\nu,yes", ["--label", "c"], "no column is named 'c'"),
        ("x,b\n1,yes\nu,no", ["--class", "rays"], "line 3"),
    ],
)
def test_learn_refuses_what_it_cannot_read(save, text, options, complaint):
    assert complaint in refusal("learn", save(text), *options)


@pytest.mark.parametrize(
    "text",
    [
        "study,successes,trials\nA,828,1560\nB,59,97\n",
        "Guessing\nN;Hits;rate\n1,560;828;53%\n97;59;61%\n",
        "name,hits,misses\nA,828,732\nB,59,38\nTotal,887,770\n",
        'Number of trials,Successful trials (hits)\n"1,560",828.0\n97,59.0\n',
        "8.28E+02 1560\n59 97\n",
        "828/1560\n59/97\n",
    ],
)
def test_bayes_reads_the_table_as_it_was_saved(save, text):
    (found,) = run_json("bayes", save(text), "--rates", "separate")["priors"]
    assert found["factors"] == pytest.approx([0.6082966, 1.219229], rel=1e-6)
    assert found["leave_one_out"] == pytest.approx(found["factors"][::-1])


def test_bayes_with_typed_counts_and_priors():
    prior = "0.25*folded(normal(0.5, 1/50), below=0.45) + 0.75*beta(2, 1)"
    (found,) = run_json("bayes", "7/9", "--prior", prior, "--against", "uniform")["priors"]
    parts = [sk.bayes.folded(sk.bayes.normal(0.5, 0.02), 0.45), sk.bayes.beta(2, 1)]
    expected = sk.bayes.factor(7, 9, sk.bayes.mixture(parts, [1, 3]), sk.bayes.uniform())
    assert found["factor"] == pytest.approx(expected)
    assert r"\times 10^{3006}$" in run("bayes", "10000/10000", "--latex").stdout


def test_bayes_refuses_what_is_ambiguous(save):
    assert "--rates" in refusal("bayes", "1/2", "3/4")
    assert "more than" in refusal("bayes", "3/2")
    assert "line 2" in refusal("bayes", save("k;n\n828;1.560"))
    assert "--successes" in refusal("bayes", save("a,b,c\n5,6,7"))
    assert "normal(mean, sd)" in refusal("bayes", "1/2", "--prior", "normal(0.5)")
    assert "cannot read the prior" in refusal("bayes", "1/2", "--prior", "open('file')")


def test_bounds_side_by_side(tmp_path):
    report = run_json("bounds", "half_spaces", "-n", "1e3", "--epsilon", "0.1")
    assert report["bounds"]["B3"]["value"] == pytest.approx(0.2049221)
    assert report["bounds"]["B3"]["sample_size"] == 4984
    assert report["pac_learnable"]["value"] and sk.verify(json.loads(json.dumps(report)))
    assert (
        run_json("bounds", "--size", "46", "--epsilon", "0.1")["bounds"]["B4"]["sample_size"]
        == 1504
    )
    assert "vacuous" in run("bounds", "-d", "3", "-n", "10").stdout
    assert r"\times 10^{-5}" in run("bounds", "-d", "3", "-n", "1e12", "--latex").stdout
    assert "n >= 3" in refusal("bounds", "-d", "3", "-n", "2", "--form", "exponential")
    assert "either" in refusal("bounds", "rays", "-d", "3")
