"""Writing files so that a failure leaves the earlier ones whole.

Everything is first written into a hidden draft folder beside its place, and then renamed.
"""

import os
import platform
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from zlib import crc32

from pcamixdata.errors import InputError

# A draft's name says who writes it, so that one left by a killed run can be told from a live one.
DRAFT = re.compile(r"\.draft-pcamixdata-(?P<machine>[0-9a-f]{8})-(?P<process>\d+)-[0-9a-f]{8}")
THIS_MACHINE = f"{crc32(platform.node().encode()):08x}"
# Where we cannot ask whether its writer still runs, we wait for longer than any run takes.
ABANDONED_AFTER_SECONDS = 24 * 3600


def expanded(path: str | PathLike[str]) -> Path:
    """Replace a leading ~ by the home folder."""
    return Path(os.path.expanduser(path))  # noqa: PTH111  Path's own fails on a name like ~a.csv


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[Path]:
    """Yield a file to write, which takes the place of `path` if the block succeeds."""
    given = expanded(path)
    with explained(given):
        if given.exists() and not given.is_file():
            raise InputError(f"Cannot write {given}: it is a folder or a device. Name a file.")
        target = given.resolve()
        if not target.parent.is_dir():
            raise InputError(
                f"Cannot write {given}: the folder {given.parent} does not exist. Create it first."
            )
        with draft_folder(target.parent) as folder:
            draft = folder / given.name  # writers such as savefig go by the suffix
            yield draft
            _keep_permissions(target, draft)
            draft.replace(target)


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """Yield an empty folder inside `parent`, and remove it afterwards."""
    _clear_abandoned_drafts(parent)
    folder = parent / f".draft-pcamixdata-{THIS_MACHINE}-{os.getpid()}-{os.urandom(4).hex()}"
    try:
        folder.mkdir()  # not by tempfile, whose private permissions the files would inherit
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def move_in(drafts: list[Path], folder: Path, outdated: Iterable[Path]) -> None:
    """Move the drafts into `folder` and the outdated files out of it: all of them, or none."""
    with draft_folder(folder) as aside:
        for draft in drafts:
            _keep_permissions(folder / draft.name, draft)
        moves = [(file, aside / file.name) for file in outdated]
        moves += [(draft, folder / draft.name) for draft in drafts]
        try:
            for origin, destination in moves:
                with explained(folder / origin.name):
                    origin.replace(destination)
        except BaseException:
            for origin, destination in reversed(moves):
                if os.path.lexists(destination) and not os.path.lexists(origin):
                    with suppress(OSError):  # the other files must still go back
                        destination.rename(origin)
            raise


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write `path` into a message with a remedy."""
    try:
        yield
    except PermissionError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Close it if another program has it open, or choose another place."
        ) from error
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Choose another place."
        ) from error


def _keep_permissions(earlier: Path, draft: Path) -> None:
    """A file that its owner made private stays so."""
    with suppress(OSError):  # there is no earlier file, or the disk has no permissions
        shutil.copymode(earlier, draft)


def _clear_abandoned_drafts(parent: Path) -> None:
    for draft in parent.glob(".draft-*"):
        with suppress(OSError):  # it is another user's, or another run has just cleared it
            if _is_abandoned(draft):
                shutil.rmtree(draft)


def _is_abandoned(draft: Path) -> bool:
    writer = DRAFT.fullmatch(draft.name)
    if writer is None:
        # Release 0.1.0 named its drafts as a user might, so their content must show them too.
        is_named_so = re.fullmatch(r"\.draft-[a-z0-9_]{8}", draft.name) is not None
        return is_named_so and any((draft / name).exists() for name in ("eig.csv", "ind_coord.csv"))
    if writer["machine"] == THIS_MACHINE and os.name == "posix":
        try:
            os.kill(int(writer["process"]), 0)  # signal 0 only asks whether it exists
        except ProcessLookupError:
            return True
    return time.time() - draft.stat().st_mtime > ABANDONED_AFTER_SECONDS
