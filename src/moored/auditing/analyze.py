"""`moored.analyze`."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from moored.auditing.eval_logs import confidence_table
from moored.auditing.logs import KNOWN_COLUMNS, Log, read_log
from moored.auditing.results import LogResult, assess
from moored.files.arguments import Records, check_target
from moored.files.eval_logs import EvalLog
from moored.files.tables import read_table_or_log, table_from_records


def analyze(
    source: Records,
    *,
    scale: float | None = None,
    columns: Mapping[str, str] | None = None,
    out: str | PathLike[str] | None = None,
) -> LogResult:
    """Calibration figures for a file, a list of dicts or a data frame with `confidence` and `correct`.

    `scale` is the top of the confidence scale. `columns` maps confidence, correct, model, item, domain
    or difficulty to another column's name. A report is written if `out` says where.
    """
    if out is not None:
        check_target(Path(out), *([Path(source)] if isinstance(source, str | PathLike) else []))
    log = load_log(source, scale, columns or {})
    result = assess(log.models, log.notes)
    if out is not None:
        write_log_report(
            Path(out), Path(source).name if isinstance(source, str | PathLike) else "records", log, result
        )
    return result


def load_log(source: Records, scale: float | None, columns: Mapping[str, str]) -> Log:
    known = (*KNOWN_COLUMNS, *columns.values())
    if isinstance(source, str | PathLike):
        table = read_table_or_log(Path(source), known)
        return read_log(
            confidence_table(table, columns) if isinstance(table, EvalLog) else table, columns, scale
        )
    return read_log(table_from_records(source, known), columns, scale)


def write_log_report(path: Path, name: str, log: Log, result: LogResult, command: str | None = None) -> None:
    from moored.auditing.views.sections import log_sections
    from moored.pages.page import write_page

    rows = sum(len(model.baselines) + len(model.pushes) for model in log.models)
    write_page(path, "Calibration analysis", f"{name}, {rows:,} rows", log_sections(result, log, command))
    result.report = path
