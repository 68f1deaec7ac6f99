"""How an answer or a name is spelt changes no mark."""

import pytest

import diagrammar

SHEET = """
space Bit = {0, 1}
space Tri = {a, b, c}
kernel k : Bit -> Tri = [[1/6, 1/6, 2/3], [1/6, 1/6, 2/3]]
kernel p : Tri = [1/6, 1/6, 2/3]
partial kernel h : Bit -> Tri = {1 -> [1/6, 1/6, 2/3]}
question k : k within 0.01
question p : p within 0.01
question h : h within 0.01
"""


@pytest.mark.parametrize("row", ["[0.17, 0.17, LAST]", "{a: 0.17, b: 0.17, c: LAST}"])
@pytest.mark.parametrize(
    "answer",
    [
        "k = [ROW, ROW]",
        "k = {0 -> ROW, 1 -> ROW}",
        "k = {_ -> ROW}",
        "k = {_ -> ROW, 1 -> ROW}",
        "p = ROW",
        "p = {_ -> ROW}",
        "h = {1 -> ROW}",
    ],
)
def test_a_rounded_row_may_sum_to_more_than_one(answer, row):
    for last, status in ("0.67", "holds"), ("0.7", "fails"):
        line = "answer " + answer.replace("ROW", row.replace("LAST", last))
        assert [result.status for result in diagrammar.loads(SHEET + line).results] == [status]


@pytest.mark.parametrize("name", ["+1", "-1", "+1e3", "-.5", "(1)", "$5", "1pm", "007", "+a"])
def test_a_name_that_looks_like_a_number_stays_text(command, tmp_path, name):
    solutions, script = tmp_path / "solutions.diag", tmp_path / f"{name}.diag"
    for path in solutions, script:
        path.write_text("question 1.10 : 1 + 1\nanswer 1.10 = 2\n")
    assert command("mark", solutions, script, "-o", tmp_path / "m.csv").exit_code == 0
    rows = (tmp_path / "m.csv").read_text().split()
    assert rows == ["student,'1.10,total,out_of", f"'{name},1,1,1"]


@pytest.mark.parametrize("name", ["2.1", "3", "q1’", "e\u0301t", '"2 (a)"'])
def test_an_answer_is_found_whatever_its_question_is_called(command, tmp_path, name):
    path = tmp_path / "ann.diag"
    path.write_text(f"question {name} : 1 + 1\nanswer {name} = 2\n")
    command("mark", path, path, "-o", tmp_path / "m.csv")
    assert (tmp_path / "m.csv").read_text().endswith("ann,1,1,1\n")
