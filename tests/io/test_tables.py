import pytest

from shatterkit.core.errors import InputError
from shatterkit.io.tables import parse_table, read_table

CELLS = [("0.5", "yes"), ("2", "no"), ("-3", "no")]


def cells(table):
    return [row.cells for row in table.rows]


@pytest.mark.parametrize(
    "text",
    [
        "x,label\n0.5,yes\n2,no\n-3,no",
        "\ufeffx,label\r\n0.5,yes\r\n2,no\r\n-3,no\r\n",
        "x;label\n0,5;yes\n2;no\n-3;no\n",
        "sep=;\nx;label\n0,5;yes\n2;no\n-3;no\n",
        "x\tlabel\n0.5\tyes\n2\tno\n-3\tno\n",
        "  x  label\n0.5  yes\n  2\tno\n -3  no \n",
        '"x","label"\n"0,5", "yes"\n"2","no"\n"-3","no"\n',
        "x,label,,\n,,,\n0.5,yes,,\n\n2,no,,\n-3,no,,\n,,,\n",
        "# it's a \"comment\nx,label\n% another\n0.5,yes\n2,no\n-3,no\n",
        "Trial 3\n\nx,label\n0.5,yes\n2,no\n-3,no\n",
        "Results,\nSaved Monday, at noon\nx,label\n0.5,yes\n2,no\n-3,no\n",
        "The third trial\nx label\n0.5 yes\n2 no\n-3 no\n",
    ],
)
def test_every_way_of_saving_gives_the_same_table(text, tmp_path):
    path = tmp_path / "table.csv"
    path.write_bytes(text.encode())
    table = read_table(path)
    assert (table.header, cells(table)) == (("x", "label"), CELLS)


@pytest.mark.parametrize(
    "text", ["1,2\n2,3\n", "ann,bob\nbob,cy\n", "a#1 b\nc d\n", "5\n1 2\n2 3\n", "red,yes\nblue,no"]
)
def test_data_is_not_taken_for_a_header_or_a_title(text):
    table = parse_table(text)
    assert (table.header, table.titles, table.rows[0].line) == (None, (), 1)


def test_the_caller_can_settle_the_header():
    assert parse_table("From,To\nann,bob", names={"from", "to"}).header == ("From", "To")
    assert parse_table("a,b\nc,d", header=True).header == ("a", "b")
    assert parse_table("x\n1\n2", header=False).header is None
    assert cells(parse_table("a\n1,2\n3,4", header=False, ragged=True))[0] == ("a",)


def test_a_comma_that_may_group_thousands_is_left_alone():
    assert cells(parse_table("1,234;5\n7;8")) == [("1,234", "5"), ("7", "8")]


def test_lines_are_counted_through_comments_and_quoted_breaks():
    table = parse_table('#,name\n# note\n1,"two\n# lines"\n2,b\n')
    assert table.header == ("#", "name")
    assert table.rows == [(3, ("1", "two\n# lines")), (5, ("2", "b"))]


def test_a_broken_cell_is_not_a_comment_and_an_unnamed_last_column_stays():
    table = parse_table("x,label,\n#DIV/0!,yes,1\n2,no,2\n")
    assert (table.header, len(table.rows)) == (("x", "label", ""), 2)


def test_unreadable_files_name_the_cause(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        read_table(tmp_path / "missing.csv")
    (tmp_path / "wide.csv").write_text("a,b", encoding="utf-16")
    with pytest.raises(InputError, match="UTF-8"):
        read_table(tmp_path / "wide.csv")
    with pytest.raises(InputError, match="line 2: a quotation mark"):
        parse_table('a,b\n"c,d\ne,f\n')
