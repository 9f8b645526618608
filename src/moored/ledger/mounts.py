"""Whether a file lies on a network file system, where SQLite's locks and shared memory cannot be trusted."""

import re
from functools import cache
from pathlib import Path

MOUNTS = Path("/proc/self/mounts")
_REMOTE = re.compile(
    r"nfs4?|cifs|smb3|smbfs|9p|afs|ceph|lustre|gpfs|beegfs|glusterfs"
    r"|fuse\.(?:sshfs|glusterfs|ceph-fuse|rclone|s3fs|gcsfuse|juicefs)"
)


def network_file_system(path: Path) -> str | None:
    """Its type. Linux lists its mounts, and on Windows a resolved path shows a share."""
    path = path.resolve()
    if path.drive.startswith("\\\\"):
        return "SMB"
    try:
        mounts = [line.split() for line in MOUNTS.read_text(errors="replace").splitlines()]
    except OSError:
        return None
    # A later mount on the same folder hides an earlier one.
    kinds = {folder.replace("\\040", " "): kind for _, folder, kind, *_ in mounts}
    kind = next((kinds[str(folder)] for folder in (path, *path.parents) if str(folder) in kinds), "")
    return kind if _REMOTE.fullmatch(kind) else None


@cache  # a run opens several connections
def warn_if_remote(path: Path) -> None:
    if kind := network_file_system(path):
        import logging

        logging.getLogger("moored").warning(
            f"{path} is on a network file system ({kind}), where SQLite can be damaged when two machines "
            "use it. Set MOORED_HOME to a local folder, or MOORED_LEDGER to a PostgreSQL server."
        )
