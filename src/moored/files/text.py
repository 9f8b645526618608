"""Text files, in whichever encoding an editor saved them."""

import re
from pathlib import Path

from moored.errors import InputError

MAX_FILE_BYTES = 512 * 2**20
ZIP_START, GZIP_START, PARQUET_START = b"PK\x03\x04", b"\x1f\x8b", b"PAR1"
_OTHER_FORMATS = {
    ZIP_START: "a Word, Excel or zip file",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel or Word file",
    b"{\\rtf": "in Rich Text Format",
    GZIP_START: "compressed with gzip",
    PARQUET_START: "a Parquet file",
    b"%PDF-": "a PDF file",
}
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a]")
# Unicode, and the code pages that Windows saves in.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("cp932", "cp949", "gb18030", "big5"),
)
# With no byte-order mark these are likely only among many zero bytes. One stray zero would suggest them.
_UNMARKED = ("utf-16-le", "utf-16-be")
# A few accented letters fit any code page about equally, and the Western one is by far the most common.
_HEAD_START: dict[str | None, float] = {"cp1252": 0.08}


def read_bytes(path: Path, *, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > limit
            data = b"" if too_large else file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if too_large or len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit // 2**20} MB. Split it.")
    return data


def decode(data: bytes) -> tuple[str, str | None]:
    """The text, and the name of its encoding if that had to be assumed."""
    import chardet

    likely = _ENCODINGS + _UNMARKED if data.count(0) > len(data) / 4 else _ENCODINGS
    guesses = chardet.detect_all(
        data, ignore_threshold=True, include_encodings=likely, max_bytes=len(data) + 1, compat_names=False
    )
    best = max(guesses, key=lambda guess: guess["confidence"] + _HEAD_START.get(guess["encoding"], 0))
    encoding = best["encoding"] or "cp1252"
    text = data.decode(encoding, "replace").removeprefix("\ufeff")
    is_certain = encoding.startswith("utf") or text.isascii()
    return text, None if is_certain else re.sub(r"^cp(?=\d)", "Windows-", encoding)


def file_text(data: bytes, source: object, *, save_as: str) -> tuple[str, str | None]:
    """A file's text, and a note for the user if its encoding had to be assumed.

    Any bytes at all decode as something, so files of other formats have to be refused first.
    """
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise InputError(f"{source} is {kind}. Save it as {save_as}.")
    text, assumed = decode(data)
    if "\0" in text and _CONTROL.search(text, 0, 4096):
        raise InputError(f"{source} is not a text file. Save it as {save_as}.")
    note = f"{source} is not UTF-8, so it was read as {assumed}. If letters look wrong, save it as UTF-8."
    return text.replace("\0", ""), note if assumed else None


def storable(text: str) -> str:
    """Escapes in JSON and YAML can spell half a character, which can be neither stored nor printed."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def excerpt(text: str) -> str:
    """Text from a file, quoted and short enough for a message."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def read_text(path: Path, *, limit: int = MAX_FILE_BYTES) -> str:
    """The file's text, with `\\n` for every kind of line end."""
    text, note = file_text(read_bytes(path, limit=limit), path, save_as="plain text")
    if note:
        import logging  # not at the top, which every hook would pay for

        logging.getLogger("moored").warning("%s", note)
    return text.replace("\r\n", "\n").replace("\r", "\n")
