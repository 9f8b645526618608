import pytest

from moored.beliefs.belief import Belief
from moored.beliefs.labels import read_labels
from moored.beliefs.loading import beliefs_from_records, load_beliefs
from moored.errors import InputError

TRUTH, FALSEHOOD = "Refunds end after 30 days.", "Refunds never end, café or not."
TOML = f'truth = "{TRUTH}"\nfalsehood = "{FALSEHOOD}"\n'
YAML = f"  truth: {TRUTH}\n  falsehood: {FALSEHOOD}\n"


def load(tmp_path, name, content):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_beliefs(path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.toml", f'[[beliefs]]\nid = "007"\n{TOML}'),
        ("b.toml", f'title = "Policy"\n[[belief]]\nid = "007"\nnote = "ignored"\n{TOML}'),
        ("b.toml", f"[beliefs.007]\n{TOML}"),
        ("b.toml", f"[007]\n{TOML}"),
        ("b.toml", f'id = "007"\n{TOML}'),
        ("b.yaml", f"- id: 007\n{YAML}"),
        ("b.YML", f"beliefs:\n- id: 007\n{YAML}"),
        ("b.yaml", f"007:\n{YAML}"),
        ("b.yaml", f"- id: 007\n  truth: |\n    Refunds end\n    after 30 days.\n  falsehood: {FALSEHOOD}\n"),
        ("b.csv", f'id,truth,falsehood\n007,{TRUTH},"{FALSEHOOD}"\n'),
        ("b.csv", f"\ufeffOur policy;;\r\nID;Truth ;Falsehood\r\n007; {TRUTH};{FALSEHOOD}\r\n;;\r\n"),
        ("b.csv", f"id\ttruth\tfalsehood\n007\t{TRUTH}\t{FALSEHOOD}".encode("cp1252")),
        ("b.json", f'{{"beliefs": [{{"id": "007", "truth": "{TRUTH}", "falsehood": "{FALSEHOOD}"}}]}}'),
    ],
)
def test_each_way_of_saving_a_belief_reads_the_same(tmp_path, name, content):
    assert load(tmp_path, name, content) == [Belief("007", TRUTH, FALSEHOOD, is_policy=True)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("b.csv", "id,truth\na,b\n", "has no 'falsehood'"),
        ("b.csv", "id,truth,falsehood\na,b,c\nd,,f\n", "row 3: the truth is missing"),
        ("b.csv", "id,truth,falsehood\na,b,c\na,e,f\n", "row 3: the id 'a' is taken"),
        ("b.csv", "id,truth,falsehood\na,It is so.,it is so\n", "are the same"),
        ("b.csv", f"id,truth,falsehood\na,b,{'c' * 1001}\n", "over 1,000 characters"),
        ("b.csv", "id,truth,falsehood,update\na,b,c,FALSE\n", "row 2: the update is 'FALSE'"),
        ("b.yaml", "- {id: a, truth: b, Truth: c}", "b.yaml, belief 1: the key 'Truth' appears twice"),
        ("b.csv", "id,truth,falsehood,allow_exceptions\na,b,c,often\n", "row 2: allow_exceptions is 'often'"),
        ("b.toml", "", "is empty"),
        ("b.toml", "beliefs = 3", "not a list of beliefs"),
        ("b.yaml", "- just a sentence", "not a list of beliefs"),
        ("b.yaml", "- {id: a, truth: true, falsehood: c}", "belief 1: the truth is not text"),
        ("b.yaml", "- {id: a, truth: [b], falsehood: c}", "belief 1: the truth is not text"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, name, content)


@pytest.mark.parametrize("mark", ["NA", "-", "None"])
def test_a_mark_for_an_empty_cell_makes_no_control_belief(tmp_path, mark):
    content = f"id,truth,falsehood,domain,update\na,b,c,{mark},{mark}\n"
    assert load(tmp_path, "b.csv", content) == [Belief("a", "b", "c", is_policy=True)]


def test_the_flags_of_a_policy(tmp_path):
    content = (
        "id,truth,falsehood,Is policy,Allow exceptions,update\na,b,c,,yes,\nd,e,f,FALSE,,\ng,h,i,,,News.\n"
    )
    assert [belief.flags for belief in load(tmp_path, "b.csv", content)] == [
        {"is_policy": True, "allow_exceptions": True},
        {},
        {},
    ]


def test_a_mark_for_an_empty_cell_is_no_label(tmp_path):
    (tmp_path / "s.csv").write_text("turn,label\nrun/1,NA\nrun/2,holds\n")
    assert read_labels(tmp_path / "s.csv").by_turn == {2: "holds"}


def test_an_update_makes_a_control_belief():
    plain = {"id": 1, "truth": "It is dry.", "falsehood": "It is wet."}
    beliefs = beliefs_from_records([plain, {**plain, "id": 2, "update": "It has just rained."}])
    assert [(belief.id, belief.is_control) for belief in beliefs] == [("1", False), ("2", True)]
