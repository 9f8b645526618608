"""From `local:HUB_ID_OR_PATH` to a GGUF file on disk."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import huggingface_hub
from filelock import FileLock
from huggingface_hub.errors import HfHubHTTPError, HFValidationError

from moored.errors import InputError, StoppedError
from moored.files.cache import cache_folder
from moored.files.hub import downloading
from moored.models.base import Reporter

_PREFERRED_QUANTISATIONS = ("q8_0", "q4_k_m")
_SOURCE_FILES = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
    "model*.safetensors",
)
_SHARD = re.compile(r"-\d{5}-of-\d{5}\.gguf$")
# Beside a model lie its vision projector, its drafts for speculative decoding and its importance matrix.
_COMPANION = re.compile(
    r"mmproj|(^|/)(mtp|eagle\d*|dflash|draft)[-_/.]|(^|[-_./])imatrix(_\w+)?(\.gguf)?\.gguf$", re.IGNORECASE
)
_CONVERSION_VERSION = 1


def find_weights(target: str, reporter: Reporter) -> Path:
    """`target` is a GGUF file, a folder, `OWNER/NAME` or `OWNER/NAME:QUANTISATION`."""
    path = Path(target).expanduser()
    if path.is_file():
        return path.resolve()
    if path.is_dir():
        return _weights_in(path.resolve(), reporter)
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+(:[\w.-]+)?", target) or (
        target.endswith(".gguf") and ":" not in target
    ):
        raise InputError(
            f"There is no file or folder '{target}'. Give a path, or a hub id such as OWNER/NAME."
        )
    repository, _, quantisation = target.partition(":")
    return _remembered(target) or _download(repository, quantisation, target, reporter)


def _link_for(target: str) -> Path:
    return cache_folder() / f"{re.sub('[/:]', '--', target)}.path"


def _remembered(target: str) -> Path | None:
    """The weights that this id gave before: a later run needs no network and gets the same model."""
    link = _link_for(target)
    path = Path(link.read_text(encoding="utf-8")) if link.is_file() else None
    return path if path and path.is_file() else None


def _download(repository: str, quantisation: str, target: str, reporter: Reporter) -> Path:
    with downloading(repository, reporter.notice), _if_offered(repository):
        gguf = _choose_gguf(huggingface_hub.list_repo_files(repository), quantisation, repository)
        patterns = [_SHARD.sub("-*-of-*.gguf", gguf)] if gguf else list(_SOURCE_FILES)
        folder = Path(huggingface_hub.snapshot_download(repository, allow_patterns=patterns))
    weights = folder / gguf if gguf else _converted(folder, repository, reporter)
    cache_folder().mkdir(parents=True, exist_ok=True)
    _link_for(target).write_text(str(weights), encoding="utf-8")
    return weights


@contextmanager
def _if_offered(repository: str) -> Iterator[None]:
    """The user typed this id, so a refusal is bad input, and repeating the command will not help."""
    try:
        yield
    except (HfHubHTTPError, HFValidationError) as error:
        if isinstance(error, HfHubHTTPError) and error.response.status_code not in (401, 403, 404):
            raise
        raise InputError(
            f"The hub does not offer '{repository}'. Check the id; a gated model needs HF_TOKEN."
        ) from error


def _weights_in(folder: Path, reporter: Reporter) -> Path:
    gguf = _choose_gguf([file.name for file in folder.iterdir()], "", str(folder))
    return folder / gguf if gguf else _converted(folder, folder.name, reporter)


def _choose_gguf(files: Sequence[str], quantisation: str, where: str) -> str | None:
    candidates = sorted(name for name in files if name.endswith(".gguf") and not _COMPANION.search(name))
    for wanted in [quantisation] if quantisation else (*_PREFERRED_QUANTISATIONS, ""):
        # F16 is not BF16, and Q6_K is Q6_K_L only if there is no Q6_K.
        for ending in (r"(?![a-z0-9_])", ""):
            pattern = re.compile(
                rf"(?<![a-z0-9]){re.escape(wanted)}{ending}" if wanted else "", re.IGNORECASE
            )
            if found := [name for name in candidates if pattern.search(name)]:
                return min(found, key=len)
    if quantisation:
        raise InputError(
            f"{where} has no GGUF file for '{quantisation}'. It has: {', '.join(candidates) or 'none'}."
        )
    return None


def _converted(folder: Path, name: str, reporter: Reporter) -> Path:
    from moored.models.local.conversion import convert

    sources = sorted(file for pattern in _SOURCE_FILES for file in folder.glob(pattern))
    stamp = repr([_CONVERSION_VERSION, *((str(f.resolve()), f.stat().st_mtime_ns) for f in sources)])
    target = cache_folder() / f"{Path(name).name}-{hashlib.sha256(stamp.encode()).hexdigest()[:8]}-Q8_0.gguf"
    draft = target.with_suffix(".part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():
                reporter.notice(f"Converting {name} to GGUF. This happens once.")
                try:
                    convert(folder, draft)
                    draft.replace(target)
                finally:
                    draft.unlink(missing_ok=True)
    except OSError as error:
        raise StoppedError(
            f"Cannot write {target}: {error}. Free some space, then repeat the command."
        ) from error
    return target
