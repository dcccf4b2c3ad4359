"""The index file: a NumPy archive of bytes alone, so that opening one runs no code."""

import json
import os
import secrets
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from thinwire.golden.checks import as_path, one_of
from thinwire.golden.codes.space import Space
from thinwire.golden.encodings.schemes import SCHEMES
from thinwire.golden.errors import InputError
from thinwire.indexes import arrays
from thinwire.indexes.contents import Contents

KIND = "thinwire index"
VERSION = 1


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
    with replacing(path) as file, ZipFile(file, "w") as archive:
        for name, value in ("header", header), ("items", items):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, _to_bytes(value))
        with archive.open("vectors.npy", "w", force_zip64=True) as member:
            arrays.write(member, contents.vectors)


def load(path: str | os.PathLike[str]) -> Contents:
    with _opened(path) as (archive, header):
        if (version := header["version"]) <= VERSION:
            return _contents(archive, header)
    raise InputError(f"{path} has format version {version}, so it needs a newer thinwire")


def is_index(path: str | os.PathLike[str]) -> bool:
    """Whether the file has the header of an index, of any version."""
    try:
        with _opened(path):
            return True
    except InputError:
        return False


def _contents(archive: Any, header: dict[str, Any]) -> Contents:
    items = json.loads(str(archive["items"], "utf-8"))
    ids, structures, texts = (list(items[name]) for name in ("ids", "structures", "texts"))
    if not len(ids) == len(structures) == len(texts):
        raise ValueError("its parts differ in length")
    with archive.zip.open("vectors.npy") as member:
        vectors = arrays.read(member, Space(header["n"], header["m"], header["seed"]), len(ids))
    scheme = one_of("its scheme", header["scheme"], SCHEMES)
    return Contents(vectors, scheme, header["format"], ids, structures, texts)


@contextmanager
def _opened(path: str | os.PathLike[str]) -> Iterator[tuple[Any, dict[str, Any]]]:
    try:
        file = open(as_path(path), "rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    with file:
        try:
            archive = np.lib.npyio.NpzFile(file, allow_pickle=False)
            header = json.loads(archive["header"].tobytes())
            if header["kind"] != KIND:
                raise ValueError(f"it is a {header['kind']} file")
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


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole. If writing stops short, `path` is untouched."""
    final = as_path(path).resolve()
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
