"""The entailment models on disk: downloaded and converted once."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from moored.errors import StoppedError
from moored.files.cache import cache_folder
from moored.files.hub import hub_files

ENGLISH = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
# How many values share a scale. The multilingual model suffers more from rounding, and smaller is slower.
_BLOCKS = {ENGLISH: 128, MULTILINGUAL: 32}
CONVERSION = 1
"""Raised whenever the scores change, so that stored ones are not used."""
_FILES = 2
"""Raised whenever the graph changes, so that the model is converted again."""
GRAPH = "model.onnx"
_KEPT = ("config.json", "tokenizer.json")


def model_folder(repository: str) -> Path:
    """Once it exists, nothing here needs the network."""
    folder = cache_folder() / f"{repository.partition('/')[2]}-{_FILES}"
    if not folder.is_dir():
        from filelock import FileLock  # not at the top, which every audit would wait for

        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not folder.is_dir():
                    _install(repository, folder)
        except OSError as error:
            raise StoppedError(f"Cannot write {folder}: {error}. Free some space, then repeat.") from error
    return folder


def _install(repository: str, folder: Path) -> None:
    source = _download(repository)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        # In a process of its own, which gives back the gigabyte that converting takes.
        arguments = map(str, (source, draft / GRAPH, _BLOCKS[repository]))
        command = [sys.executable, "-P", "-m", f"{__package__}.conversion", *arguments]
        converted = subprocess.run(command, capture_output=True, text=True, check=False)
        if converted.returncode:
            cause = converted.stderr.strip().rpartition("\n")[2] or "it was ended, perhaps for lack of memory"
            raise StoppedError(f"Converting {repository} failed: {cause}. Put that right, then repeat.")
        for name in _KEPT:
            shutil.copyfile(source / name, draft / name)
        draft.rename(folder)


def _download(repository: str) -> Path:
    return hub_files(repository, [*_KEPT, "model.safetensors"])[-1].parent
