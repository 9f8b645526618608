"""From `python:module:function` to the function."""

import sys
from functools import reduce
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from moored.errors import InputError
from moored.models.base import Chatbot

_folders_in_use: set[Path] = set()


def import_chatbot(target: str) -> Chatbot:
    module, _, attribute = target.rpartition(":")
    if not module or not attribute:
        raise InputError(f"'python:{target}' names no function. Write python:module:function.")
    folder = Path.cwd()
    if module.endswith(".py"):
        if not Path(module).is_file():
            raise InputError(f"Cannot load python:{target}: there is no file {module}. Check the path.")
        folder, module = Path(module).resolve().parent, Path(module).stem
    _make_way(folder, module.partition(".")[0], target)
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
    try:
        chatbot: Chatbot = reduce(getattr, attribute.split("."), import_module(module))  # type: ignore[assignment]
    except (Exception, SystemExit) as error:
        raise InputError(
            f"Cannot load python:{target}: {type(error).__name__}: {error}. "
            "Check the name, and run moored from the folder that holds the module."
        ) from error
    if not callable(chatbot):
        raise InputError(f"python:{target} is not a function. Name one that takes the list of messages.")
    return chatbot


def _make_way(folder: Path, module: str, target: str) -> None:
    """Python keeps one module of each name, so a second version of a bot would run the first one's code.

    A function keeps its own file's names, so that file can be loaded again. What it imports cannot.
    """
    file = folder / f"{module}.py"
    own = _modules_in(folder) - {"__main__", *([module] if file.is_file() else [])}
    for other in _folders_in_use - {folder}:
        if shared := own & _modules_in(other):
            raise InputError(
                f"Cannot load python:{target}: {other}, which is in use, also has a module '{min(shared)}'. "
                "Give each model a command of its own, and then use `moored compare`."
            )
    loaded = getattr(sys.modules.get(module), "__file__", None)
    if loaded and file.is_file() and Path(loaded).resolve() != file.resolve():
        if Path(loaded).parent not in _folders_in_use:
            raise InputError(f"Cannot load python:{target}: {loaded} has taken that name. Rename your file.")
        del sys.modules[module]
    _folders_in_use.add(folder)


def _modules_in(folder: Path) -> set[str]:
    bare_packages = {file.parent.name for file in folder.glob("*/*.py") if file.parent.name.isidentifier()}
    return bare_packages | {found.name for found in iter_modules([str(folder)])}
