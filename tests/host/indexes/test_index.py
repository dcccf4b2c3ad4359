import io
import json
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest

import thinwire as tw
from tests import reference

TEXTS = ["f(a, b)", "g(r=c)", "f(a, b)", "f(b, a)", "h{Zoë, 東京}"]


def rewritten(path, **changes):
    with np.load(path) as archive:
        parts = dict(archive)
    header = {**json.loads(parts["header"].tobytes()), **changes}
    np.savez(path, **{**parts, "header": np.frombuffer(json.dumps(header).encode(), np.uint8)})


def test_hits_come_best_first_and_ties_go_to_the_earlier(connect, target):
    device = connect(target)
    (hits,) = device.index(TEXTS, ids=list("vwxyz")).search(["f(a, b)"], k=3)
    assert [(hit.position, hit.id) for hit in hits] == [(0, "v"), (2, "x"), (3, "y")]
    assert hits[0].score == hits[1].score == 1
    assert hits[2].structure == tw.parse("f(b, a)")
    assert hits[2].score == pytest.approx(tw.similarity(*device.encode(["f(a, b)", "f(b, a)"])), abs=1e-4)


@pytest.mark.parametrize(
    ("target", "items", "k"),
    [("golden", 300, 300), ("sim", 4200, 20), ("sim", 70, 99), ("sim:icebreaker", 230, 3)],
)
def test_an_index_of_any_size_ranks_by_correlation(connect, target, items, k):
    device, rng = connect(target, n=200, m=10), np.random.default_rng(items)
    stored = rng.random((items, 200)) < rng.uniform(0.08, 0.3, (items, 1))
    stored[-1] = stored[1]
    queries = np.array([stored[1], stored[-2] | stored[5]])
    found = device.index(stored).search(queries, k)
    assert found == connect("golden", n=200, m=10).index(stored).search(queries, k)
    assert [hit.position for hit in found[0][:2]] == [1, items - 1]
    for query, hits in zip(queries, found, strict=True):
        correlations = np.array([reference.similarity(query, item) for item in stored])
        assert [hit.score for hit in hits] == pytest.approx(np.sort(correlations)[::-1][:k], abs=1e-5)
        assert [hit.score for hit in hits] == pytest.approx(
            correlations[[hit.position for hit in hits]], abs=1e-5
        )


def test_two_indexes_can_share_a_chip(connect):
    device = connect("sim")
    first, second = device.index(TEXTS), device.index(TEXTS[::-1])
    assert [index.search(["g(r=c)"])[0][0].position for index in (first, second, first, first)] == [
        1,
        3,
        1,
        1,
    ]


def test_empty_indexes_and_queries(connect, target, tmp_path):
    device = connect(target)
    device.index([]).save(tmp_path / "empty")
    assert device.load(tmp_path / "empty").search(["a"]) == [[]]
    assert device.index(TEXTS).search([]) == []
    (hits,) = device.index(TEXTS).search(np.zeros((1, 10_000)), k=2)
    assert [(hit.position, hit.score) for hit in hits] == [(0, 0), (1, 0)]


def test_an_index_comes_back_whole_from_its_file(connect, tmp_path):
    device, path = connect("golden", n=4099, m=50, seed=3), tmp_path / "no suffix"
    index = device.index(TEXTS, ids=[1, "two", np.int64(3), "4", 5], scheme="nested")
    index.save(path)
    loaded = device.load(path)
    assert (loaded.vectors, loaded.ids, loaded.scheme) == (index.vectors, [1, "two", 3, "4", 5], "nested")
    assert loaded.search(TEXTS) == index.search(TEXTS)
    assert list(tmp_path.iterdir()) == [path]
    with np.load(path, allow_pickle=False) as archive:
        assert {archive[name].dtype for name in archive} == {np.dtype(np.uint8)}


def test_an_interrupted_write_leaves_the_old_index(connect, tmp_path, monkeypatch):
    device, path = connect("golden"), tmp_path / "index.npz"
    device.index(TEXTS).save(path)
    before = path.read_bytes()

    def interrupted(file, _):
        file.write(b"PK")
        raise KeyboardInterrupt

    monkeypatch.setattr(np, "save", interrupted)
    with pytest.raises(KeyboardInterrupt):
        device.index(["a"]).save(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_another_space_or_a_newer_version_is_refused(connect, tmp_path):
    path = tmp_path / "index.npz"
    connect("golden").index(TEXTS).save(path)
    with pytest.raises(tw.InputError, match=r"seed=0\), and the device of .*seed=1"):
        connect("golden", seed=1).load(path)
    rewritten(path, version=99)
    with pytest.raises(tw.InputError, match="version 99, so it needs a newer thinwire"):
        connect("golden").load(path)


def test_damage_is_refused_or_harmless(connect, tmp_path):
    device, path = connect("golden", n=200, m=10), tmp_path / "index.npz"
    index = device.index(TEXTS)
    index.save(path)
    whole, refused = path.read_bytes(), 0
    flips = [whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :] for at in range(len(whole))]
    for data in [*flips, *(whole[:end] for end in range(0, len(whole), 37))]:
        path.write_bytes(data)
        try:
            loaded = device.load(path)
        except tw.InputError as error:
            assert "is damaged, or is not an index" in str(error)
            refused += 1
        else:
            assert (loaded.vectors, loaded.search(TEXTS)) == (index.vectors, index.search(TEXTS))
    assert refused > len(whole) // 2


def test_a_pickle_is_never_opened(connect, tmp_path):
    path = tmp_path / "index.npz"
    np.savez(path, header=np.array([{"kind": "thinwire index"}], object))
    assert zipfile.is_zipfile(path)
    with pytest.raises(tw.InputError, match="allow_pickle"):
        connect("golden").load(path)


def test_vectors_are_never_taken_for_structures(connect):
    device = connect("golden")
    vectors = device.encode(TEXTS[1:])
    plain = np.asarray(vectors).astype(int).tolist()
    for items in iter(vectors), dict(enumerate(vectors)).values(), tuple(vectors), plain:
        assert device.index(items).vectors == vectors
    for query in plain[2], [plain[2]], iter([vectors[2]]):
        assert [(hit.position, hit.score) for hit in device.index(vectors).search(query, 1)[0]] == [(2, 1)]


def test_only_a_regular_file_is_replaced(connect, tmp_path):
    with pytest.raises(tw.InputError, match="not a regular file"):
        connect("golden").index(TEXTS).save(tmp_path)


def test_a_bad_item_is_named_by_every_call(connect):
    device = connect("golden")
    index = device.index(TEXTS)
    for call in device.encode, device.index, index.add, index.search, device.chunks:
        with pytest.raises(tw.ParseError, match=r"^item 2, line 1, column 2"):
            call(["a", "b", "g(b", "h("])
        with pytest.raises(tw.InputError, match=r"^item 1: a complex cannot be a symbol"):
            call(["a", ("f", 1j)])
    assert len(index) == len(index.ids) == len(TEXTS)


def test_added_items_follow_and_are_numbered_on(connect):
    device = connect("golden")
    index = device.index([])
    for items in TEXTS[:2], [], device.encode(TEXTS[2]), TEXTS[3:]:
        index.add(items)
    assert (index.vectors, index.ids) == (device.encode(TEXTS), [0, 1, 2, 3, 4])
    assert [hit.text for hit in index.search(["f(a, b)"], 3)[0]] == ["f(a, b)", None, "f(b, a)"]


@pytest.mark.parametrize(
    ("ids", "cause"), [({"x", "y"}, "no order"), (b"xy", "a list"), ("xy", "a list"), (np.array(2), "a list")]
)
def test_ids_are_a_list(connect, ids, cause):
    with pytest.raises(tw.InputError, match=cause):
        connect("golden").index(["a", "b"], ids=ids)


def test_shared_takes_only_a_structure(connect):
    with pytest.raises(tw.InputError, match="takes a Structure"):
        connect("golden").index(TEXTS).search(["f"])[0][0].shared("f(a)")


@pytest.mark.parametrize("others", [0, 100])
def test_unknown_symbols_are_those_of_no_structure(connect, others):
    texts = ['#1=f(#1#, big box, @3="a, b", @=c)', r'{"x\"y"=["#2", "\\", "\n", " d"], ""=Zoë}', "alone"]
    known = set().union(*(tw.parse(text).symbols for text in texts))
    absent = ["#1", "#1#", "@3", "@", "big", "a", "b", "x", "d", "n", "lone", *map(str, range(others))]
    index = connect("golden").index(texts)
    assert index.unknown([*known, *absent]) == sorted(absent)
    assert index.unknown("fab") == ["fab"]


@pytest.mark.parametrize("path", [None, 5, io.BytesIO(), b"a", "", "a\0"])
def test_every_path_is_checked_alike(connect, path):
    device = connect("golden")
    for call in device.index(TEXTS).save, device.load, tw.read:
        with pytest.raises(tw.InputError, match="expected the path of a file"):
            call(path)
    if path is not None:
        with pytest.raises(tw.InputError, match="expected the path of a file"):
            tw.connect("golden", waveform=path)


def test_a_file_that_cannot_be_read_is_an_input_error(connect, tmp_path):
    for call in connect("golden").load, tw.read:
        for path in tmp_path / "missing.txt", tmp_path:
            with pytest.raises(tw.InputError, match=r"^cannot read "):
                call(path)


def test_the_file_is_numpys_own_archive(connect, tmp_path):
    device, path = connect("golden", n=4099, m=50), tmp_path / "index.npz"
    bits = np.random.default_rng(0).integers(2, size=(2500, 4099), dtype=bool)
    device.index(bits).save(path)
    with np.load(path) as archive:
        parts = dict(archive)
    assert np.array_equal(parts["vectors"], np.packbits(bits, axis=1, bitorder="little"))
    for write in np.savez, np.savez_compressed:
        write(path, **parts)
        assert device.load(path).vectors == bits
    for wrong in parts["vectors"][1:], parts["vectors"].view(np.int8), np.asfortranarray(parts["vectors"]):
        np.savez(path, **{**parts, "vectors": wrong})
        with pytest.raises(tw.InputError, match="not 2,500 rows of 513 bytes"):
            device.load(path)


def test_the_vectors_are_not_copied_whole(connect, tmp_path):
    device, path, size = connect("golden"), tmp_path / "index.npz", 10_000 * 1250
    vectors = tw.Vectors.from_bytes(device.space, bytes(size))
    index = device.index([])
    for call, copies in (
        (lambda: index.add(vectors), 0),
        (lambda: index.save(path), 0),
        (lambda: device.load(path), 1),
    ):
        tracemalloc.start()
        call()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak < (copies + 0.5) * size


def test_a_file_of_version_1_opens_whole():
    dev = tw.connect("golden", tw.Space(1001, 20, 7))
    index = dev.load(Path(__file__).with_name("version1.npz"))
    assert (index.ids, index.scheme) == (["x", 5, 2], "digest")
    assert index.vectors == dev.vectors([*dev.encode(["f(a, r=é)", "g{b, c}"]), dev.atoms("v")])
    assert [hits[0].text for hits in index.search(index.vectors, k=1)] == ["f(a, r=é)", "g{b, c}", None]
