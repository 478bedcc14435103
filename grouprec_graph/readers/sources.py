"""Opens a file, plain or packed, and hands out its text in blocks of whole lines."""

import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple, cast

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError, LimitError, quoted
from grouprec_graph.core.progress import Progress
from grouprec_graph.core.read_options import FilePath

BLOCK_CHARACTERS = 2**20
# Real tables unpack to a few dozen times their size at most. A bomb is caught by its ratio
# long before it reaches `limits.ARCHIVE_BYTES`.
UNPACK_RATIO = 200
UNPACK_ALLOWANCE = 32 * 2**20

TABLES = ("ratings", "trust", "items", "groups")
Form = Literal["text", "parquet", "workbook"]

_OTHER_ARCHIVES = (b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a")


class Block(NamedTuple):
    """Whole lines, each ending in a line feed, and the number of the first."""

    line: int
    text: str


@dataclass(frozen=True)
class Source:
    """An open file. `advance` is told how many unpacked bytes have been read so far."""

    name: str
    stream: IO[bytes]
    form: Form
    advance: Callable[[int], None]

    def blocks(self, encoding: str) -> Iterator[Block]:
        # Bytes that do not decode become surrogates, so that the error can name their line.
        reader = io.TextIOWrapper(self.stream, encoding, errors="surrogateescape")
        line, size = 1, 0
        with reader:
            while text := reader.read(BLOCK_CHARACTERS):
                text += reader.readline(limits.LINE_BYTES + 1)
                block = Block(line, text if text.endswith("\n") else text + "\n")
                size += self._checked_size(block, encoding)
                self.advance(size)
                yield Block(1, block.text.lstrip("\ufeff")) if line == 1 else block
                line += block.text.count("\n")

    def _checked_size(self, block: Block, encoding: str) -> int:
        def place(offset: int) -> str:
            line = block.line + block.text.count("\n", 0, offset)
            return f"{self.name}, line {line}"

        try:
            data = block.text.encode()
        except UnicodeEncodeError as error:
            raise _not_text(place(error.start), encoding) from None
        # Only the last line can be longer than a block.
        if len(data) - data.rfind(b"\n", 0, -1) - 2 > limits.LINE_BYTES:
            raise LimitError(
                f"{place(-1)}: the line is longer than the limit, {limits.LINE_BYTES:,} bytes."
            )
        if "\0" in block.text:
            raise _not_text(place(block.text.index("\0")), encoding)
        return len(data)


def first_block(name: str, blocks: Iterator[Block]) -> Block:
    """The first block that is not blank."""
    for block in blocks:
        if block.text.strip():
            return block
    raise InputError(f"{name} is empty.")


def local_path(path: FilePath) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's raises on "~$book.xlsx")


def stem(path: FilePath) -> str:
    """
    >>> stem("club/ana.k.csv.gz")
    'ana.k'
    """
    return Path(Path(path).name.removesuffix(".gz").removesuffix(".zip")).stem.strip()


def held(path: FilePath | bytes) -> list[str]:
    """The files in a folder or a zip, the shallowest first. Any other file holds none."""
    try:
        if not isinstance(path, bytes) and local_path(path).is_dir():
            names = [one.name for one in local_path(path).iterdir() if one.is_file()]
        else:
            with _open(path) as file, zipfile.ZipFile(file) as archive:
                names = [] if _is_workbook(archive) else archive.namelist()
    except OSError, ValueError, NotImplementedError, zipfile.BadZipFile:
        return []  # `open_source` says what is wrong with it
    return sorted(filter(_is_data, names), key=lambda name: (name.count("/"), name))


def _is_data(name: str) -> bool:
    last = name.rpartition("/")[2].lower()
    return bool(last) and not last.startswith((".", "~$", "readme", "thumbs.db", "desktop.ini"))


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    return bool({"[Content_Types].xml", "mimetype"} & set(archive.namelist()))


def _open(path: FilePath | bytes) -> IO[bytes]:
    return io.BytesIO(path) if isinstance(path, bytes) else local_path(path).open("rb")


@contextmanager
def open_source(
    path: FilePath | bytes,
    table: str,
    encoding: str,
    progress: Progress,
    member: str | None = None,
) -> Iterator[Source]:
    """Open a file by its content, whatever its suffix.

    `member` is one of those that `held` lists. Without it, `table` picks a file out of a zip.
    """
    if not isinstance(path, str | os.PathLike | bytes):
        raise InputError(f"The {table} file must be a path, not {type(path).__name__}.")
    if member and not isinstance(path, bytes) and local_path(path).is_dir():
        path, member = Path(path, member), None
    name = "The file" if isinstance(path, bytes) else os.fspath(path)
    try:
        with ExitStack() as stack:
            file: io.BufferedReader[Any]
            if isinstance(path, bytes):
                file, size = io.BufferedReader(io.BytesIO(path)), len(path)
            else:
                file = stack.enter_context(local_path(path).open("rb"))
                size = os.fstat(file.fileno()).st_size
            magic, label = file.peek(8), Path(member or name).name
            stream: IO[bytes] = file
            form: Form = "parquet" if magic.startswith(b"PAR1") else "text"
            if magic.startswith(b"\x1f\x8b"):
                stream = cast(IO[bytes], stack.enter_context(gzip.open(file)))
            elif magic.startswith((b"PK\3\4", b"PK\5\6")):
                archive = stack.enter_context(zipfile.ZipFile(file))
                if _is_workbook(archive):
                    _check_unpacked(name, sum(one.file_size for one in archive.infolist()), size)
                    form = "workbook"
                    file.seek(0)
                else:
                    chosen = _member(archive, name, table, member)
                    stream = stack.enter_context(archive.open(chosen))
                    name = f"{name} ({quoted(chosen.filename)})"
            elif magic.startswith(b"\xd0\xcf\x11\xe0"):
                form = "workbook"
            elif magic.startswith(_OTHER_ARCHIVES):
                raise InputError(f"{name} is an archive other than gzip or zip. Unpack it first.")
            step = stack.enter_context(progress.task(f"Reading {label}", size or None))
            done = 0

            def advance(unpacked: int) -> None:
                nonlocal done
                position = file.tell() if size else 0
                step(max(position - done, 0))
                done = max(position, done)
                if stream is not file or form != "text":
                    _check_unpacked(name, unpacked, done if form == "text" else size)

            yield Source(name, stream, form, advance)
    except FileNotFoundError:
        raise InputError(f"No file {name}.") from None
    except IsADirectoryError:
        raise InputError(f"{name} is a folder. Name the {table} file in it.") from None
    except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, NotImplementedError) as e:
        raise InputError(f"{name} is truncated or damaged ({e}). Get it again.") from None
    except UnicodeError:
        raise _not_text(name, encoding) from None
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror or error}.") from None


def _member(archive: zipfile.ZipFile, name: str, table: str, wanted: str | None) -> zipfile.ZipInfo:
    """The wanted file, else the one that is named after the table, else the only one."""
    files = list(filter(_is_data, archive.namelist()))
    named = [wanted] if wanted else [one for one in files if stem(one).lower() == table]
    if len(named) > 1 and sum("/" not in one for one in named) == 1:
        named = [min(named, key=lambda one: "/" in one)]
    if len(named) != 1 and (len(files) != 1 or stem(files[0]).lower() in TABLES):
        listed = ", ".join(map(quoted, files[:8])) or "nothing"
        raise InputError(f"{name} holds {listed}. Unpack it and name the {table} file.")
    member = archive.getinfo((named or files)[0])
    if member.flag_bits & 1:
        raise InputError(f"{name} needs a password. Unpack it first.")
    _check_unpacked(name, member.file_size, member.compress_size)
    return member


def _check_unpacked(name: str, unpacked: int, packed: int) -> None:
    limits.check(f"unpacked bytes in {name}", unpacked, limits.ARCHIVE_BYTES)
    if packed and unpacked > max(UNPACK_ALLOWANCE, UNPACK_RATIO * packed):
        raise LimitError(
            f"{name} unpacks to over {UNPACK_RATIO} times its size, which is the limit. "
            "If you trust it, unpack it first."
        )


def _not_text(place: str, encoding: str) -> InputError:
    return InputError(
        f"{place}: this is not {encoding.upper()} text. "
        "Name the file's encoding, such as `encoding=cp1252` or `encoding=utf-16`."
    )
