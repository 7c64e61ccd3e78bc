"""Writing a file so that a failure leaves the earlier one whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike, urandom
from pathlib import Path

from pcamixdata.errors import InputError


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[Path]:
    """Yield an empty file to write, which takes the place of `path` if the block succeeds."""
    given = Path(path)
    with _explained(given):
        if given.exists() and not given.is_file():
            raise InputError(f"Cannot write {given}: it is a folder or a device. Name a file.")
        target = given.resolve()
        # Writers such as savefig choose their format by the suffix.
        draft = target.with_name(f".draft-{urandom(6).hex()}{given.suffix}")
        draft.touch(exist_ok=False)
    try:
        yield draft
        with _explained(given):
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(
            f"Cannot write {path}: the folder {path.parent} does not exist. Create it first."
        ) from error
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
