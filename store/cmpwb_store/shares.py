"""Whether a path is on a network share, where SQLite's write-ahead log is not safe."""

from pathlib import PurePath

import psutil

_SHARED = frozenset(
    "9p afpfs afs beegfs ceph cifs davfs drvfs glusterfs gpfs gvfsd-fuse lustre nfs nfs4 rclone "
    "smb3 smbfs sshfs vboxsf webdav".split()
)


def on_share(path: PurePath) -> bool:
    """`path` is absolute, with its links resolved."""
    if path.drive.startswith("\\\\"):
        return True
    mounts = [m for m in psutil.disk_partitions(all=True) if path.is_relative_to(m.mountpoint)]
    # The deepest mount holds the path, and of two at one place the later one does.
    for mount in sorted(mounts, key=lambda mount: len(mount.mountpoint))[-1:]:
        return mount.fstype.removeprefix("fuse.") in _SHARED or "remote" in mount.opts.split(",")
    return False


def file_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a Windows share's server goes into the URI's path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)
