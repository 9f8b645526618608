"""Downloads from the Hugging Face hub. Its client comes with each extra that needs a model."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from moored.errors import MooredError, StoppedError


@contextmanager
def downloading(repository: str, say: Callable[[str], None]) -> Iterator[None]:
    say(f"Fetching {repository} from the Hugging Face hub. This happens once.")
    try:
        yield
    except MooredError:
        raise
    except Exception as error:  # the client's network errors share no base class
        raise StoppedError(
            f"Downloading {repository} failed ({type(error).__name__}: {str(error)[:200]}). "
            "Check the connection and the free disk space, then repeat the command."
        ) from error


def hub_files(repository: str, names: Sequence[str]) -> list[Path]:
    """Once they are in the client's cache, this needs no network."""
    import huggingface_hub

    cached = [huggingface_hub.try_to_load_from_cache(repository, name) for name in names]
    if all(isinstance(path, str) for path in cached):
        return [Path(str(path)) for path in cached]
    with downloading(repository, logging.getLogger("moored").warning):
        # One file at a time, as only then does the client draw a bar of bytes.
        return [Path(huggingface_hub.hf_hub_download(repository, name)) for name in names]
