"""A folder of results, in which only the files that we wrote and nobody changed are replaced."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path

from pcamixdata.errors import Fault, InputError, Option, quoted
from pcamixdata.files.atomic import draft_folder, explained, move_in

# It has a line for each file of the last run: the name, a tab and the SHA-256 of the content.
MANIFEST = ".pcamixdata"
FORCE = Option("Move what you want to keep, write elsewhere, or overwrite with {}.", "force", True)

# A run takes longer than this from its first file to its last; copying its folder does not.
LEAST_RUN_SECONDS = 0.1
COPYING_SECONDS = 2


@dataclass(frozen=True)
class ResultsFolder:
    path: Path
    force: bool = False  # also replace files that we did not write, or that were changed
    source: Path | None = None  # the input, which is never replaced or removed

    @contextmanager
    def replacing(self) -> Iterator[Path]:
        """Yield an empty folder to fill. Its files then replace the last run's, all or none."""
        with explained(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            with draft_folder(self.path) as draft:
                yield draft
                files = sorted(draft.iterdir())
                lines = [f"{file.name}\t{_digest(file)}\n" for file in files]
                (draft / MANIFEST).write_text("".join(lines), encoding="utf-8")
                # The manifest leaves last and comes first, so that it is true of the files
                # beside it even after a power cut.
                outdated = self.make_way([file.name for file in files])
                move_in([draft / MANIFEST, *files], self.path, outdated)

    def make_way(self, names: Collection[str]) -> list[Path]:
        """List the files that writing `names` would replace or remove, or refuse to lose them."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"Cannot write into {self.path}: it is a file. Name a folder.")
        listed = read_manifest(self.path)
        replaced = [self.path / name for name in names if os.path.lexists(self.path / name)]
        for file in replaced:
            check_not_input(file, self.source)
            if file.is_dir():
                raise InputError(f"Cannot write {file}: it is a folder. Move it.")
        leftovers = [self.path / name for name in listed if name not in names]
        outdated = replaced + [file for file in leftovers if not _is_same(file, self.source)]
        if not self.force:
            self._check_ours(outdated, listed)
        return outdated + list(self.path.glob(MANIFEST))

    def _check_ours(self, files: list[Path], listed: dict[str, str]) -> None:
        def is_changed(file: Path) -> bool:
            digest = listed[file.name]
            return _digest(file) != digest if digest else _looks_changed(file, listed)

        causes = {
            "that pcamixdata did not write": [f.name for f in files if f.name not in listed],
            "that were changed after pcamixdata wrote them": [
                file.name for file in files if file.name in listed and is_changed(file)
            ],
        }
        faults = [
            Fault(f"Writing into {self.path} would destroy files {cause}: {quoted(names)}.", FORCE)
            for cause, names in causes.items()
            if names
        ]
        if faults:
            raise InputError(*faults)


def read_manifest(folder: Path) -> dict[str, str]:
    """Give the digest of each file of the last run that is still there. 0.1.0 recorded none."""
    if not (folder / MANIFEST).is_file():
        return {}
    lines = (folder / MANIFEST).read_text("utf-8", errors="replace").splitlines()
    present = {file.name for file in folder.iterdir() if file.is_file()}
    entries = (line.partition("\t") for line in lines)
    return {name: digest for name, _, digest in entries if name in present}


def check_not_input(target: Path, source: Path | None) -> None:
    if _is_same(target, source):
        raise InputError(f"Writing {target} would overwrite the input. Choose another place.")


def has_header(file: Path, pattern: str) -> bool:
    """Whether the whole first line matches. We quote every name, which spreadsheets do not."""
    with file.open(encoding="utf-8", errors="replace") as text:
        return re.fullmatch(pattern, text.readline().rstrip("\n")) is not None


def _is_same(file: Path, other: Path | None) -> bool:
    return other is not None and file.exists() and other.exists() and file.samefile(other)


def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return file_digest(content, "sha256").hexdigest()


def _looks_changed(file: Path, listed: Collection[str]) -> bool:
    """Judge a file that has no digest. 0.1.0 wrote its manifest last, so a newer file was edited.

    Copying a folder may give all its files new times, in any order. Then only a later edit shows,
    or a table that another program has saved.
    """
    finished = file.with_name(MANIFEST).stat().st_mtime
    began = min(file.with_name(name).stat().st_mtime for name in listed)
    if finished - began < LEAST_RUN_SECONDS:
        finished += COPYING_SECONDS
    is_resaved = file.suffix == ".csv" and not has_header(file, '".*"')
    return is_resaved or file.stat().st_mtime > finished
