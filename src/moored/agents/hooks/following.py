"""Finding the checkout where a session began, and following its agent into other worktrees."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from moored.agents.git import GitError, Repository, submodule_paths
from moored.agents.records import PREFLIGHT, AgentSession
from moored.errors import MooredError
from moored.ledger import agents as store
from moored.ledger.agents import WorkRecord
from moored.project import home_path, project_root

# Agents set these to the folder where the session began.
_PROJECT_VARIABLES = ("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR")


def checkout_around(folder: Path | None) -> Path:
    """A submodule is checked as a part of the repository that holds it."""
    root = project_root(folder)
    for outer in root.parents:
        if any(root.is_relative_to(outer / path) for path in submodule_paths(outer)):
            root = outer
    return root


def home_session(agent: str, session: str, here: Path, *, is_new: bool) -> AgentSession:
    """The agent's view of the checkout where its session began, which is `here` unless it has wandered."""
    try:
        work = AgentSession(agent, session, start=here, by_hook=True)
    except GitError:
        if home := _first_with_record(agent, session, _project_folders()):
            return home
        raise
    if record := work.own_record():
        candidates = [Path(folder) for folder in [record.state.get("session", {}).get("home")] if folder]
    elif is_new:
        candidates = []
    else:
        candidates = [*_project_folders(), *map(project_root, here.parents), *_worktrees(work.repository)]
    if home := _first_with_record(agent, session, [root for root in candidates if root != here]):
        work.close()
    return home or work


def _project_folders() -> list[Path]:
    return [checkout_around(Path(os.environ[name])) for name in _PROJECT_VARIABLES if name in os.environ]


def _first_with_record(agent: str, session: str, roots: list[Path]) -> AgentSession | None:
    for root in dict.fromkeys(roots):
        if root.is_dir() and home_path(root).is_dir():
            with suppress(MooredError):
                work = AgentSession(agent, session, start=root, by_hook=True)
                if (record := work.own_record()) and "home" not in record.state.get("session", {}):
                    return work
                work.close()
    return None


def followed_sessions(home: AgentSession, here: Path) -> Iterator[AgentSession]:
    """One for each other worktree that the agent is in, was in, or made during this turn."""
    record = home.own_record()
    worktrees = _worktrees(home.repository)
    if record is None or (not worktrees and here == home.repository.root):
        return
    memory = record.state.get("session", {})
    known = memory.get("worktrees", [])
    wanted = [root for root, made in worktrees.items() if made > record.started_at or str(root) in known]
    # A folder of the checkout that has settings of its own is checked with the checkout.
    is_elsewhere = here in worktrees or (
        (here / ".git").exists() and not here.is_relative_to(home.repository.root)
    )
    followed = []
    for root in dict.fromkeys([*wanted, *([here] if is_elsewhere else [])]):
        with AgentSession(home.worker.agent, home.worker.session, start=root, by_hook=True) as work:
            if work.own_record() is None:
                if root != here and store.records_active_since(work.ledger, str(root), record.started_at):
                    continue  # another session made it, and answers for it
                _start(work, record)
            followed.append(str(root))
            yield work
    if followed != known and (record := home.own_record()):
        state = record.state | {"session": record.state.get("session", {}) | {"worktrees": followed}}
        store.update_record(home.ledger, replace(record, state=state))


def _start(work: AgentSession, home: WorkRecord) -> None:
    """From the commit that the worktree was on when the turn began, or that it was made from."""
    repository = work.repository
    log = repository.git("reflog", "--date=unix", "--format=%H %gd", "HEAD", accept=(0, 128)).decode()
    moves = [
        (commit, int(name.partition("{")[2].rstrip("}"))) for commit, name in map(str.split, log.splitlines())
    ]
    earlier = [commit for commit, time in moves if time < int(home.started_at)]
    commit = earlier[0] if earlier else moves[-1][0] if moves else None
    tree = repository.tree_of(commit) if commit else repository.head_tree()
    store.start_record(
        work.ledger, work.worker, PREFLIGHT, tree, state={"session": {"home": home.worker.checkout}}
    )


def _worktrees(repository: Repository) -> dict[Path, float]:
    """The project's folder in each other checkout of the repository, and when that was made."""
    found = {repository.main_root: 0.0}
    inner = repository.root.relative_to(repository.top)
    for entry in repository.common.glob("worktrees/*"):
        with suppress(OSError):
            link = entry / os.fsdecode((entry / "gitdir").read_bytes()).strip()
            if link.exists():
                found[link.parent.resolve() / inner] = (entry / "commondir").stat().st_mtime
    return {root: made for root, made in found.items() if root != repository.root and root.is_dir()}
