import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagrammar.errors import InputError
from diagrammar.files import source_of
from diagrammar.formats.spreadsheets import csv_text, read_table


def read(text, required=("word", "type"), aliases=None):
    return read_table(source_of(text, "t.csv"), required, aliases)


@pytest.mark.parametrize(
    "text",
    [
        'word,type\n"New York, NY",np\nruns,np\\s\n',
        "\ufeffWord;TYPE\r\nNew York, NY;np\r\n;\r\nruns;np\\s\r\n;\r\n",
        "sep=\t\ntype\t word \nnp\tNew\u00a0York, NY\nnp\\s\truns",
        'Words,,\n,,\n"word","type",\n"New York, NY", "np" \n# verbs\nword,type\nruns ,np\\s,\n',
        ',word,type\n0,"New York, NY",np\n1,runs,np\\s\n',
    ],
)
def test_every_way_of_saving_gives_the_same_rows(text):
    expected = [{"word": "New York, NY", "type": "np"}, {"word": "runs", "type": "np\\s"}]
    assert [row.cells for row in read(text)] == expected


def test_rows_know_their_lines_and_columns():
    first, second = read('Title\nword,Category\n"a\nb",n\n\nc\n', aliases={"category": "type"})
    assert (first.at.line, first["word"], second.at.line, second["type"]) == (3, "a\nb", 6, "")
    assert "type" in second and "meaning" not in second
    with pytest.raises(InputError, match="row 6 has an empty `type`"):
        second.filled("type")


def test_one_required_column_finds_the_separator():
    assert read("Name;Student ID\nLee, Ann;7\n", ["name"])[0].cells == {
        "name": "Lee, Ann",
        "student_id": "7",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no column `word`"),
        ("word;types\na;b", "no column `type`; rename `types`"),
        ("word,type,Type\n", "two columns called `type`"),
        ("word,type\na,b,c\n", "row 2 has more cells"),
        ('word,type\na,b\n"c,d\ne,f\n', "row 3 cannot be read"),
    ],
)
def test_a_broken_table_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_formulas_are_written_as_text_and_numbers_as_numbers():
    assert csv_text([["=1+1", "@a", "-x", " +1+1", "-2.5", -3, None]]) == (
        "'=1+1,'@a,'-x,' +1+1,-2.5,-3,\r\n"
    )


cell = st.text("ab=+-@'\",;# 1\n", min_size=1).filter(lambda text: text == text.strip())


@given(st.lists(st.tuples(cell, cell)))
def test_what_is_written_is_read_back(pairs):
    pairs = [pair for pair in pairs if '" ' not in "".join(pair)]
    rows = read(csv_text([("word", "type"), *pairs]))
    assert [(row["word"], row["type"]) for row in rows] == pairs
