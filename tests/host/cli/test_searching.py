import json
from pathlib import Path

import numpy as np

import thinwire as tw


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
