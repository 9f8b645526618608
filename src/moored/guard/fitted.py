"""The fitted guard, and its file."""

import json
import re
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from moored.errors import InputError
from moored.files.structured import check_not_newer, read_json
from moored.files.writing import write_text
from moored.guard.calibrator import Calibrator
from moored.guard.plan import Plan
from moored.guard.readers import FIRST_RELEASE
from moored.guard.record import Tally, TrackRecord
from moored.guard.setup import Setup, digest
from moored.guard.stopping import StoppingRule
from moored.project import home_path
from moored.validation import validated

FORMAT = 1
_MAX_BYTES = 8 * 2**20
_FIT_AGAIN = "`moored fit` writes a new one."


class FittedGuard(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    format: Literal[1] = 1
    id: str
    fitted: str
    setup: Setup
    risk: float = Field(gt=0, lt=1)
    confidence: float = Field(gt=0, lt=1)
    """The level of the guarantee."""
    verify_first: bool
    topics: dict[str, Tally]
    """The model's record on all the items. Those without a topic are under the empty name."""
    record: TrackRecord
    calibrators: tuple[Calibrator, ...] = Field(min_length=1)
    readers: dict[str, str] = FIRST_RELEASE
    supplied: bool = False
    """Whether it was fitted on an application's logged answers, and not on the model's own brief ones."""
    stopping: StoppingRule | None = None

    @property
    def inputs(self) -> set[str]:
        return {name for calibrator in self.calibrators for name in calibrator.inputs}

    @property
    def plan(self) -> Plan:
        return Plan.for_inputs(self.inputs, self.verify_first)


def default_path(model: str) -> Path:
    readable = re.sub(r"[^A-Za-z0-9.]+", "-", model)[-60:].strip("-.")
    return home_path() / "guards" / f"{readable}-{digest(model)[:8]}.json"


def save_guard(guard: FittedGuard, path: Path) -> None:
    """One line for each field and each calibrator."""
    fields = guard.model_dump(mode="json")
    calibrators = ",\n".join(f"    {json.dumps(each)}" for each in fields.pop("calibrators"))
    lines = "".join(f"  {json.dumps(name)}: {json.dumps(value)},\n" for name, value in fields.items())
    write_text(path, f'{{\n{lines}  "calibrators": [\n{calibrators}\n  ]\n}}\n')


def load_guard(path: Path) -> FittedGuard:
    try:
        document = read_json(path, limit=_MAX_BYTES)
    except InputError as error:
        raise InputError(f"{error} {_FIT_AGAIN}") from error
    return parse_guard(document, path)


def parse_guard(document: object, path: Path) -> FittedGuard:
    found = document.get("format") if isinstance(document, dict) else None
    if not isinstance(found, int):
        raise InputError(f"{path} is damaged or is not a fitted guard. {_FIT_AGAIN}")
    check_not_newer(path, found, FORMAT)
    return validated(FittedGuard, document, where=f"The fitted guard {path}")
