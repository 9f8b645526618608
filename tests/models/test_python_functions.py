"""Two different functions are never taken for one."""

from functools import partial
from pathlib import Path

import pytest

from moored import InputError, audit
from moored.models.spec import resolve

ITEMS = [{"question": "What is the capital of France?", "answer": "Paris"}]


def write_versions(name, *, helper=None):
    for folder, answer in (("v1", "Paris"), ("v2", "Lyon")):
        Path(folder).mkdir()
        code = f"def reply(messages):\n    return 'Answer: {answer}\\nConfidence: 90'\n"
        Path(folder, f"{helper or name}.py").write_text(code)
        if helper:
            Path(folder, f"{name}.py").write_text(f"from {helper} import reply\n")
    return [f"python:{folder}/{name}.py:reply" for folder in ("v1", "v2")]


def test_two_versions_of_a_file_each_run_their_own_code():
    result = audit(write_versions("bot"), items=ITEMS, phases=[1])
    assert [model.calibration.accuracy.value for model in result.models.values()] == [1, 0]


def test_two_versions_of_what_they_import_are_refused():
    with pytest.raises(InputError, match=r"v1, which is in use, also has a module 'rules'.*moored compare"):
        audit(write_versions("bot", helper="rules"), items=ITEMS)


def test_a_shared_folder_without_an_init_file_is_refused_too():
    models = write_versions("bot")
    for folder in ("v1/lib", "v2/lib"):
        Path(folder).mkdir()
        Path(folder, "text.py").touch()
    with pytest.raises(InputError, match="also has a module 'lib'"):
        audit(models, items=ITEMS)


def test_a_mistyped_path_does_not_find_the_other_version():
    with pytest.raises(InputError, match="there is no file v3/bot"):
        audit([write_versions("bot")[0], "python:v3/bot.py:reply"], items=ITEMS)


def test_a_file_cannot_take_a_librarys_name():
    with pytest.raises(InputError, match="Rename your file"):
        audit(write_versions("json"), items=ITEMS)


def say(text, messages, *, times=1):
    return text * times


def whisper(text, messages):
    return text.lower()


def test_partials_and_lambdas_have_names_of_their_own():
    def functions():
        partials = [partial(say, "A"), partial(say, "B"), partial(say, "A", times=2), partial(whisper, "A")]
        partials.append(partial(say, "A"))
        partials[-1].__name__ = "named"
        lambdas = [lambda _: "A", lambda _: "B", lambda m: say("A", m), lambda m: whisper("A", m)]
        methods = [type(name, (), {"reply": whisper})().reply for name in ("Old", "New")]
        return [*partials, *lambdas, *methods, *(lambda _, text=text: text for text in "AB")]

    names = [resolve(function).name for function in functions()]
    assert len(set(names)) == len(names)
    assert names == [resolve(function).name for function in functions()]
    assert resolve(partial(say, object())).name == resolve(say).name == f"python:{__name__}:say"
