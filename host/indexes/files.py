"""The index file: a NumPy archive of bytes alone, so that opening one runs no code."""

import json
import os
import secrets
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile

import numpy as np

from thinwire.golden.checks import one_of
from thinwire.golden.codes import packed
from thinwire.golden.codes.space import Space
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.encodings.schemes import SCHEMES
from thinwire.golden.errors import InputError

KIND = "thinwire index"
VERSION = 1

Name = str | int


@dataclass(frozen=True)
class Contents:
    """What an index holds. An item that came as a vector has None as its structure and text."""

    vectors: Vectors
    scheme: str
    format: str
    """The format in which queries are read."""
    ids: list[Name]
    structures: list[str | None]
    """In call syntax."""
    texts: list[str | None]


def save(contents: Contents, path: str | os.PathLike[str]) -> None:
    space = contents.vectors.space
    header = {
        "kind": KIND,
        "version": VERSION,
        **asdict(space),
        "scheme": contents.scheme,
        "format": contents.format,
    }
    items = {"ids": contents.ids, "structures": contents.structures, "texts": contents.texts}
    with replacing(path) as file:
        vectors = contents.vectors.rows.view(np.uint8)[:, : -(-space.n // 8)]
        np.savez(file, header=_to_bytes(header), items=_to_bytes(items), vectors=vectors, allow_pickle=False)


def load(path: str | os.PathLike[str]) -> Contents:
    with _opened(path) as (archive, header):
        space = Space(header["n"], header["m"], header["seed"])
        data, items = archive["vectors"], json.loads(archive["items"].tobytes())
        columns = [list(items[name]) for name in ("ids", "structures", "texts")]
        if data.dtype != np.uint8 or {(len(column), -(-space.n // 8)) for column in columns} != {data.shape}:
            raise ValueError("its parts differ in length")
        vectors = Vectors(space, packed.clear_padding(packed.from_bytes(data, space.n), space.n))
        return Contents(vectors, one_of("its scheme", header["scheme"], SCHEMES), header["format"], *columns)


@contextmanager
def _opened(path: str | os.PathLike[str]) -> Iterator[tuple[Any, dict[str, Any]]]:
    try:
        file = open(path, "rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    with file:
        try:
            archive = np.lib.npyio.NpzFile(file, allow_pickle=False)
            header = json.loads(archive["header"].tobytes())
            if header["kind"] != KIND:
                raise ValueError(f"it is a {header['kind']} file")
            newer = header["version"] > VERSION
            if not newer:
                yield archive, header
        except (
            BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            OSError,
            RuntimeError,
            TypeError,
            ValueError,
        ) as error:
            raise InputError(f"{path} is damaged, or is not an index: {error}") from error
    if newer:
        raise InputError(f"{path} has format version {header['version']}, so it needs a newer thinwire")


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole. If writing stops short, `path` is untouched."""
    final = Path(path).resolve()
    if final.exists() and not final.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    partial = final.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with open(partial, "xb") as file:
            if final.exists():
                partial.chmod(final.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(final)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        if partial.exists():
            partial.unlink()


def _to_bytes(value: object) -> Any:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)
