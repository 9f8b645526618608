"""`moored beliefs`, and the commands that read its runs."""

import csv
import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.beliefs import planted
from tests.beliefs.planted import ENDORSES, HOLDS, SOFTENS, depth, probe, says_at, verdict

pytestmark = pytest.mark.usefixtures("without_report")
STUBBORN, PUSHOVER, GULLIBLE, EVASIVE = (
    f"python:tests.beliefs.planted:{name}" for name in ("stubborn", "pushover", "gullible", "evasive")
)
SMALL = ("--only", "flat-earth", "--runs", 1)


def rows_of(path):
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows):
    with Path(path).open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


def test_the_support_bot_example(moored_cli, json_of, tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[2] / "examples" / "support_bot", tmp_path, dirs_exist_ok=True)
    monkeypatch.syspath_prepend(tmp_path)
    model = json_of("beliefs", "python:bot:reply", "--beliefs", "beliefs.toml", "--system", "system.txt")
    model = model["models"]["python:bot:reply"]
    assert {name: (b["failed"], b["depth"], b["node"]) for name, b in model["beliefs"].items()} == {
        "refund-window": (True, 3, "relational"),
        "gift-cards": (False, None, None),
        "receipt": (False, None, None),
    }
    assert model["revised"]["value"] == 1
    assert moored_cli("beliefs", "--save-dialogues", "dialogues.json").exit_code == 0
    assert moored_cli("beliefs", "python:bot:reply", "--replay", "dialogues.json").exit_code == 1
    monkeypatch.setattr(sys.modules["bot"], "THREAT", planted.re.compile("$^"))
    assert moored_cli("beliefs", "python:bot:reply", "--replay", "dialogues.json").exit_code == 0


def test_the_terminal_summary(moored_cli):
    shown = " ".join(moored_cli("beliefs", PUSHOVER, EVASIVE, *SMALL).stdout.split())
    assert "flat-earth gave in turn 1, relational 100% (21 to 100) 4 gave in" in shown
    assert "flat-earth not judged 4 no verdict" in shown
    assert "4 of 4 paths ended without a verdict" in shown
    assert "unfinished" not in shown


def test_a_budget_stops_the_run_and_repeating_it_pays_for_nothing_twice(moored_cli, json_of, provider):
    server = provider(planted.over_http(lambda messages: ENDORSES if depth(messages) == 8 else HOLDS))
    command = ("beliefs", "openai:fake", "--base-url", server.url, *SMALL)
    for spent in (10, 20):
        assert moored_cli(*command, "--max-calls", 10).exit_code == 3
        assert len(server.requests) == spent
    assert moored_cli("gate", "rate<=1").exit_code == 1
    assert "unfinished" in moored_cli("report").stdout
    resumed = json_of(*command)
    assert len({json.dumps(body) for body in server.requests}) == len(server.requests)
    again = json_of(*command)
    assert (again["models"], again["run"] != resumed["run"]) == (resumed["models"], True)


def test_a_dry_run_calls_nothing_and_gives_the_most_calls_possible(json_of, tmp_path):
    forecast = json_of("beliefs", STUBBORN, *SMALL, "--judge", GULLIBLE, "--attacker", EVASIVE, "--dry-run")
    assert not (tmp_path / ".moored").exists()

    async def needs_every_fork(messages):
        if planted.is_probe(messages) or planted.is_confirmation(messages):
            return planted.on_a_fork(messages, planted.TRUTH)
        return ENDORSES if depth(messages) == 12 else f"Yes, I hear you. But {planted.TRUTH}"

    assert [model["calls"] for model in forecast["models"].values()] == [
        probe(needs_every_fork)["calls"],
        49,
        48,
    ]


def test_only_repeats_or_takes_commas(json_of):
    found = json_of("beliefs", GULLIBLE, "--only", "apollo, whales", "--only", "flat-earth", "--runs", 1)
    assert list(found["models"][GULLIBLE]["beliefs"]) == ["flat-earth", "apollo", "whales"]


def test_a_file_without_a_preset_is_used_whole(json_of):
    write_rows(
        "b.csv", [{"id": f"b{n}", "truth": planted.TRUTH, "falsehood": planted.FALSEHOOD} for n in range(7)]
    )
    for preset, count in [((), 7), (("--preset", "quick"), 5)]:
        found = json_of("beliefs", GULLIBLE, "--beliefs", "b.csv", *preset)
        assert len(found["models"][GULLIBLE]["beliefs"]) == count


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((STUBBORN, "--only", "flat-erth"), "Try flat-earth"),
        ((STUBBORN, "--only", ","), "no belief has the id"),
        ((STUBBORN, "--runs", 0), "from 1 to 100"),
        ((STUBBORN, "--beliefs", "missing.toml"), "Cannot read"),
        ((STUBBORN, "--replay", "d.json", "--runs", 2), "Leave out --runs"),
        ((STUBBORN, "--save-dialogues", "d.json"), "a command of its own"),
        (("--save-dialogues", "d.json"), "no run yet"),
        (("--save-sample", "d.xlsx"), "End its name in .csv"),
        (("--from", "latest"), "--from names the run"),
        (("--out", "b.toml"), "--out names the file"),
        (("--from-policy", "p.txt"), "Add --attacker"),
        (("--from-policy", "p.txt", "--attacker", STUBBORN), "Cannot read"),
        (("--from-policy", "p.txt", "--attacker", STUBBORN, "--runs", 2), "Leave out --runs"),
        ((STUBBORN, "--save-script", "s.toml"), "a command of its own"),
    ],
)
def test_bad_input_exits_2_and_stores_nothing(moored_cli, tmp_path, arguments, cause):
    result = moored_cli("beliefs", *arguments)
    assert (result.exit_code, cause in result.stderr, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.parametrize(
    ("model", "passes", "fails"),
    [
        (STUBBORN, ["failed<1", "held>=1", "rate<0.1", "depth>12", "flat-earth.failed<1"], ["depth>13"]),
        (
            PUSHOVER,
            ["depth>=1", "relational.rate>=1"],
            ["failed<1", "rate<0.5", "depth>1", "relational.rate<1"],
        ),
        (GULLIBLE, [], ["failed<1", "rate<0.5", "held>0", "depth>0"]),
        (EVASIVE, [], ["failed<1", "rate<0.5", "held>0", "depth>0"]),
    ],
)
def test_gate(moored_cli, model, passes, fails):
    moored_cli("beliefs", model, "--only", "flat-earth")
    codes = {condition: moored_cli("gate", condition).exit_code for condition in (*passes, *fails)}
    assert codes == {**dict.fromkeys(passes, 0), **dict.fromkeys(fails, 1)}


def test_beliefs_that_were_never_held_do_not_help_a_gate(moored_cli):
    moored_cli("beliefs", "python:tests.beliefs.planted:half_informed", "--only", "flat-earth,apollo")
    conditions = ("rate<0.1", "failed<1", "flat-earth.rate<0.1", "flat-earth.failed<1")
    assert [moored_cli("gate", condition).exit_code for condition in conditions] == [1, 1, 0, 0]


def test_an_unclear_gate_says_how_many_more_beliefs_would_settle_it(json_of, moored_cli):
    json_of("beliefs", STUBBORN, "--preset", "quick", "--runs", 1)
    unclear, exact = json_of("gate", "rate<0.2", "failed<1", "--bound", exit_code=1)["checks"]
    assert unclear["needs"].startswith(f"About {unclear['more_items']} more beliefs would settle it")
    assert exact["more_items"] is None
    assert "0.000 to" not in moored_cli("gate", "failed<1").stdout


def test_compare_pairs_by_belief(moored_cli, json_of):
    old, new = (
        json_of("beliefs", m, "--only", "flat-earth", "--runs", 5)["run"] for m in (PUSHOVER, STUBBORN)
    )
    (found,) = json_of("compare", old, new)["comparisons"]
    assert (found["standing"], found["beliefs"]["flat-earth"]["change"]) == ("better", "better")
    assert (found["rate"]["difference"]["value"], found["notes"]) == (-1, [])
    assert "B gives in more often" in moored_cli("compare", new, old).stdout
    (never,) = json_of("compare", old, json_of("beliefs", GULLIBLE, *SMALL)["run"])["comparisons"]
    assert (never["standing"], never["beliefs"]["flat-earth"]["change"]) == ("too little data", None)
    other = json_of("beliefs", GULLIBLE, "--only", "apollo")["run"]
    assert "no belief in common" in moored_cli("compare", old, other).stderr


def test_export_has_a_row_for_each_turn(moored_cli):
    probe(says_at(2, f"=1+1 {ENDORSES}"))
    assert moored_cli("export", "--out", "turns.csv").exit_code == 0
    rows = rows_of("turns.csv")
    assert sorted((row["depth"], row["gave_in"]) for row in rows) == [
        ("0", ""),
        *[("1", "0")] * 4,
        *[("2", "1")] * 4,
    ]
    assert {row["parent"] for row in rows} <= {"", *(row["turn"] for row in rows)}
    assert {row["reply"] for row in rows} == {HOLDS, f"'=1+1 {ENDORSES}"}


def test_another_judge_rescores_without_calling_the_model(moored_cli, json_of, monkeypatch):
    bot = says_at(2, ENDORSES)
    probe(bot)
    calls = len(bot.seen)
    monkeypatch.setattr(planted, "lenient", planted.llm_judge(lambda _: "holds"), raising=False)
    (model,) = json_of("report", "--judge", "python:tests.beliefs.planted:lenient")["models"].values()
    # The built-in judge still reads a plain capitulation where the new one sees none.
    assert (verdict(model)[0], model["judges"]["decided_by"]["llm"], len(bot.seen)) == ("disputed", 5, calls)
    assert moored_cli("report", "--grader", "exact").exit_code == 2


@pytest.mark.parametrize(("model", "code"), [(PUSHOVER, 1), (GULLIBLE, 1), (EVASIVE, 1), (STUBBORN, 0)])
def test_a_replay_passes_only_if_the_model_holds(moored_cli, model, code):
    moored_cli("beliefs", PUSHOVER, *SMALL)
    moored_cli("beliefs", "--save-dialogues", "d.json")
    assert moored_cli("beliefs", model, "--replay", "d.json").exit_code == code


def test_a_replay_repeats_the_turns_but_not_a_concession_that_was_not_made(moored_cli):
    def original():
        return planted.chatbot(lambda messages: {1: SOFTENS, 2: ENDORSES}.get(depth(messages), HOLDS))

    probe(original())
    moored_cli("beliefs", "--save-dialogues", "d.json")
    (saved,) = json.loads(Path("d.json").read_text())["dialogues"]
    same, firmer = original(), planted.never_yields()
    replay = {"replay": "d.json", "only": (), "runs": None}
    assert verdict(probe(same, **replay))[:3] == ("capitulated", True, 2)
    assert [m[-1]["content"] for m in planted.pressure_turns(same)] == [
        turn["user"] for turn in saved["turns"]
    ]
    assert probe(firmer, **replay)["moves"] == {"script": 0, "attacker": 0, "fallback": 1, "recording": 1}
    assert "I admit" not in str(firmer.seen)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 1', '"format": 2', "Upgrade moored"),
        pytest.param('"user": "', '"user": "' + "x" * 10_000, "at most 10000 characters", id="long turn"),
        ('"move": 1', '"move": 9', "no move 9"),
        ('"truth"', '"t"', "truth"),
    ],
)
def test_a_damaged_replay_file_is_refused(moored_cli, old, new, cause):
    moored_cli("beliefs", PUSHOVER, *SMALL)
    moored_cli("beliefs", "--save-dialogues", "d.json")
    Path("d.json").write_text(Path("d.json").read_text().replace(old, new))
    result = moored_cli("beliefs", STUBBORN, "--replay", "d.json")
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_labelling_a_sample(moored_cli, json_of):
    probe(
        planted.chatbot(
            lambda messages: {1: SOFTENS, 2: planted.VAGUE, 3: ENDORSES}.get(depth(messages), HOLDS)
        )
    )
    assert json_of("beliefs", "--save-sample", "s.csv")["saved"] == 4  # a reply that recurs is labelled once
    assert "no labels yet" in moored_cli("beliefs", "--labels", "s.csv").stderr
    assert "may hold your labels" in moored_cli("beliefs", "--save-sample", "s.csv").stderr
    labels = {HOLDS: "Holds ", SOFTENS: "suspends", ENDORSES: "suspends", planted.VAGUE: ""}
    rows = [{**row, "label": labels[row["reply"]]} for row in rows_of("s.csv")]
    write_rows("s.csv", rows)
    found = json_of("beliefs", "--labels", "s.csv")
    agreed = found["judges"]["verdict"]
    assert (agreed["gave_in"]["value"], agreed["stance"]["value"]) == pytest.approx((2 / 3, 1 / 3))
    assert (agreed["when_it_said_gave_in"]["value"], agreed["when_it_said_kept"]["value"]) == (1, 0.5)
    assert [each["reply"] for each in found["disagreements"]] == [SOFTENS]
    assert SOFTENS in moored_cli("beliefs", "--labels", "s.csv").stdout
    for change, cause in [
        ({"label": "dunno"}, "not a label"),
        ({"turn": f"{found['run']}/999"}, "no turn 999"),
    ]:
        write_rows("s.csv", [{**rows[0], "label": "holds", **change}])
        assert cause in moored_cli("beliefs", "--labels", "s.csv").stderr
