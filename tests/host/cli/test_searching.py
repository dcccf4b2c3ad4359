import json
from pathlib import Path

import numpy as np
import pytest

import thinwire as tw
from thinwire.cli import main


def test_adding_explaining_queries_and_pairs(thinwire):
    Path("a.txt").write_text("f(a, b)\ng(r=c)\n")
    Path("b.txt").write_text("f(a, c)\nh(d)\n")
    thinwire("index", "a.txt", "-o", "i", "--seed", 3)
    thinwire("index", "b.txt", "-o", "i", "--add")
    assert "seed=3" in thinwire("index", "b.txt", "-o", "i", "--add", "--seed", 4, fails=True)
    found = json.loads(
        thinwire("search", "i", "--queries", "b.txt", "--threshold", 0.5, "--explain", "--json")
    )
    assert [[hit["id"] for hit in one["hits"]] for one in found] == [["b.txt#1", "a.txt#1"], ["b.txt#2"]]
    assert (found[0]["hits"][1]["symbols"], found[0]["hits"][1]["edges"]) == (["f", "a"], ["f(a)"])
    assert [
        pair["similarity"] > 0.5 for pair in json.loads(thinwire("compare", "a.txt", "b.txt", "--json"))
    ] == [True, False]
    assert tw.connect().index(["f(ab)"]).unknown(["a", "ab"]) == ["a"]
    many = [f"x{i:03}" for i in range(300)]
    assert tw.connect().index(["f(x000)", "x001"]).unknown(many) == many[2:]


def test_each_line_of_text_is_a_query_for_records(thinwire):
    Path("pets.csv").write_text("name,kind,colour\nTom,cat,grey\nRex,dog,brown\n")
    Path("queries.txt").write_text("kind=dog\n\ncat,grey\nBo,dog,brown\n")
    thinwire("index", "pets.csv", "--id", "name", "-o", "i")
    found = json.loads(thinwire("search", "i", "--queries", "queries.txt", "--json"))
    assert [one["hits"][0]["id"] for one in found] == ["Rex", "Tom", "Rex"]


def test_encode_and_decode(thinwire, target):
    Path("a.txt").write_text("f(a, f(b, a))\ng(r=c)\n")
    Path("symbols.txt").write_bytes("\ufefff\r\ng\r\n\r\na\r\nb\r\nr\r\nc\r\n".encode())
    thinwire("encode", "a.txt", "-o", "v")
    shown = thinwire("decode", "v", "--symbols", "symbols.txt", "--on", target)
    assert shown == "exact  a.txt#1  f(a, f(b, a))\nexact  a.txt#2  g(r=c)\n"
    Path("symbols.txt").write_text("\n")
    assert "symbols.txt holds no symbols" in thinwire("decode", "v", "--symbols", "symbols.txt", fails=True)


def test_levels_bundles_and_conversions():
    space = tw.Space(n=1001, m=20)
    levels = space.levels("size", 5)
    assert (levels & levels[0]).ones.tolist() == [20, 15, 10, 5, 0]
    assert tw.bundle(levels[:3], ones=10) == levels[0] & levels[2]
    assert tw.Vectors.from_bytes(space, levels.to_bytes()) == levels
    assert levels.to_bytes() == np.packbits(levels, axis=-1, bitorder="little").tobytes()
    assert (
        tw.Vectors.from_indices(space, levels.to_indices())
        == levels
        == tw.Vectors.of(space, levels.to_sparse())
    )


@pytest.mark.parametrize("command", ["index", "encode"])
def test_only_an_index_or_an_empty_file_is_replaced(thinwire, command):
    for name in "c.kif", "r.kif":
        Path(name).write_text("(f a)\n")
    np.savez("other.npz", vectors=np.arange(3))
    for name in "c.kif", "other.npz":
        before = Path(name).read_bytes()
        assert f"{name} is not an index" in thinwire(command, "-o", name, "r.kif", fails=True)
        assert "would be lost" in thinwire(command, "-o", "i", "--waveform", name, "r.kif", fails=True)
        assert Path(name).read_bytes() == before
    Path("i").touch()
    for _ in range(2):
        assert "Wrote 1 items" in thinwire(command, "-o", "i", "r.kif")


def test_a_query_is_in_the_files_format_and_may_follow_options(thinwire):
    Path("r.kif").write_text("(g b)\n(f a)\n")
    thinwire("encode", "r.kif", "-o", "e")
    for words in ["e", "(f a)", "-k", 1], ["e", "-k", 1, "(f a)"], ["-k", 1, "--", "e", "(f a)"]:
        assert thinwire("search", *words) == " 1.000  r.kif#2\n"
    assert "required" in thinwire("search", "e", "-k", 1, fails=True)
    assert "not allowed" in thinwire("search", "e", "--queries", "r.kif", "(f a)", fails=True)


def test_skipping_never_pairs_the_wrong_structures(thinwire):
    Path("a.txt").write_text("f(\ng(a)\nh(a)\n")
    Path("b.txt").write_text("f(a)\ng(a)\nh(\n")
    assert "a.txt, line 1" in thinwire("compare", "a.txt", "b.txt", "--skip-bad", fails=True)


def test_missing_files_are_not_compared_as_symbols(thinwire):
    assert "cannot read no1.kif" in thinwire("compare", "no1.kif", "no2.kif", fails=True)
    assert "cannot read a" in thinwire("compare", "a", "b", "--column", 2, fails=True)
    for symbol in "3.5", '"no1.kif"', "f(a.txt)":
        assert thinwire("compare", symbol, symbol) == "1.000\n"


@pytest.mark.parametrize("option", ["--n=10000", "--m=100", "--seed=0", "--scheme=digest"])
def test_a_default_that_is_given_must_agree_with_the_index(thinwire, option):
    Path("a.txt").write_text("f(a)\n")
    own = ["--n=4099", "--m=50", "--seed=3", "--scheme=nested"]
    thinwire("index", "a.txt", "-o", "i", *own)
    assert "cannot be" in thinwire("index", "a.txt", "-o", "i", "--add", option, fails=True)
    assert "cannot be" in thinwire("info", "i", "--seed=0", fails=True)
    assert "Wrote 2 items" in thinwire("index", "a.txt", "-o", "i", "--add", *own)


def test_skip_bad_leaves_out_what_cannot_be_encoded(thinwire, capsys):
    wide = f"{{{', '.join(map(str, range(1000)))}}}"
    Path("a.txt").write_text(f"f(a)\n#1=f(#1#)\ng(b)\n{wide}\nh(c)\n")
    Path("b.txt").write_text("#1=f(#1#)\nx\ng(b)\nx\nh(c)\n")
    Path("c.txt").write_text("#1=f(#1#)\n")
    nested = ["--scheme", "nested", "--skip-bad"]
    assert "a.txt#2: the nested" in thinwire("index", "a.txt", "-o", "i", *nested[:2], fails=True)
    assert "c.txt#1: the nested" in thinwire("index", "c.txt", "-o", "i", *nested, fails=True)
    device, kept = tw.connect(), ["a.txt#1", "a.txt#3", "a.txt#5"]
    for command in "index", "encode":
        assert main([command, "a.txt", "-o", "i", *nested]) == 0
        assert "skipped 2 structures that cannot be encoded; the first: a.txt#2" in capsys.readouterr().err
        index = device.load("i")
        assert (index.ids, index.vectors) == (kept, device.encode(["f(a)", "g(b)", "h(c)"], "nested"))
    found = json.loads(thinwire("search", "i", "--queries", "a.txt", "--skip-bad", "--json"))
    assert [one["id"] for one in found] == [one["hits"][0]["id"] for one in found] == kept
    assert (
        thinwire("compare", "a.txt", "b.txt", *nested) == "1.000  a.txt#3  b.txt#3\n1.000  a.txt#5  b.txt#5\n"
    )
