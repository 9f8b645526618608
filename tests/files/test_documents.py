from pathlib import Path

import pytest

from moored.errors import InputError
from moored.files.structured import read_document
from moored.files.text import read_text


def read(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return read_document(Path(name))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [("a.toml", 'x = ["é", 1]\r\n'), ("a.YML", "x:\r\n- é\r\n- 1"), ("a.json", '{"x": ["é", 1]}')],
)
def test_each_format_in_each_encoding(name, text, encoding):
    assert read(name, text, encoding) == {"x": ["é", 1]}


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"PK\x03\x04rest", "a Word, Excel or zip file"),
        (b"{\\rtf1\\ansi Be brief.}", "Rich Text"),
        (b"%PDF-1.7", "a PDF file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "not a text file"),
    ],
)
def test_another_format_is_not_taken_for_text(content, kind):
    Path("system.txt").write_bytes(content)
    with pytest.raises(InputError, match=f"{kind}.*Save it as plain text"):
        read_text(Path("system.txt"))


def test_padding_is_dropped_from_text():
    Path("system.txt").write_bytes(b"Be brief and friendly.\0\0\r\n")
    assert read_text(Path("system.txt")) == "Be brief and friendly.\n"


def test_yaml_changes_no_text():
    words = ["no", "on", "007", "1:30", "0x1F", "1_000", "1e3", "2024-01-02", "None", ".nan", "="]
    assert read("a.yaml", f"[{', '.join(words)}]") == words
    assert read("a.yaml", "[true, 30, 0.7, null, '30']") == [True, 30, 0.7, None, "30"]


def test_yaml_aliases_and_merges_work():
    assert read("a.yaml", "a: &a {x: 1, y: 1}\nb: {<<: *a, y: 2}")["b"] == {"x": 1, "y": 2}


def bomb(template):
    levels = (f"a{n}: &a{n} " + template % ", ".join([f"*a{n - 1}"] * 9) for n in range(1, 12))
    return "\n".join(["a0: &a0 {x: 1}", *levels])


FAULTS = {
    "alias bomb": ("a.yaml", bomb("[%s]"), "aliases written out"),
    "merge bomb": ("a.yaml", bomb("{<<: [%s]}"), "aliases written out"),
    "alias loop": ("a.yaml", "&a [*a]", "aliases written out"),
    "python tag": ("a.yaml", "!!python/name:os.getcwd", "line 1, is not valid YAML"),
    "wrong tag": ("a.yaml", "!!bool maybe", "not valid YAML"),
    "yaml key twice": ("a.yaml", "a: 1\na: 2", "line 2, .*'a' appears twice"),
    "json key twice": ("a.json", '{"b": 0, "a": 1, "a": 2}', "'a' appears twice"),
    "deep yaml": ("a.yaml", "[" * 70 + "]" * 70, "levels deep"),
    "deep json": ("a.json", "[" * 100_000, "levels deep"),
    "deep toml": ("a.toml", "a = " + "[" * 100_000, "levels deep"),
    "long toml key": ("a.toml", "a." * 100_000 + "a = 1", "levels deep"),
    "large toml": ("a.toml", "#" * (4 * 2**20 + 1), "limit of 4 MB"),
    "bad toml": ("a.toml", "a = 1\nb =", "not valid TOML"),
    "empty toml": ("a.toml", "# nothing", "is empty"),
    "empty yaml": ("a.yaml", "", "is empty"),
    "empty json": ("a.json", " ", "is empty"),
    "very deep yaml": ("a.yaml", "[" * 1000, "levels deep"),
    "fence": ("a.json", '\n```json\n{"a": 1}\n```', "Line 2 has a Markdown fence"),
    "no-break space": ("a.toml", "a = 1\nb =\xa02", "Line 2 has a no-break space"),
    "curly quotes": ("a.toml", "a = “b”", "Line 1 has a curly quote"),
    "extension": ("a.txt", "", r"\.toml, \.yaml or \.json"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named(fault):
    name, text, message = FAULTS[fault]
    with pytest.raises(InputError, match=message):
        read(name, text)


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [
        ("Вы помощник", "cp1251", "Windows-1251"),
        ("Qual è la città? È così.", "cp1252", "Windows-1252"),
        ("Είσαι βοηθός υποστήριξης.", "cp1253", "Windows-1253"),
        ("あなたはサポート担当です。", "cp932", "Windows-932"),
        ("你是一个客服助手。", "gb18030", "gb18030"),
        ("Be brief. " * 30_000 + "Café", "cp1252", "Windows-1252"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_code_page_is_read_and_named(text, encoding, name, caplog):
    Path("system.txt").write_bytes(text.encode(encoding))
    assert read_text(Path("system.txt")) == text
    assert f"read as {name}." in caplog.text
