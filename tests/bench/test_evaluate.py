import json
import random

import thinwire as tw
from bench import evaluate


def graphs(*events):
    return "".join(
        f"(v / {verb} :ARG0 (a / {a}) :ARG1 (b / {b}))\n\n" for verb, a, b in map(str.split, events)
    )


def test_the_tables_of_made_up_data(tmp_path, capsys):
    files = {
        "slog/forms.tsv": "one\tsee ( agent = Ann , theme = Bo )\ntwo\tlike ( agent = Cy , theme = Di )\n",
        "sumo/rules.kif": "(instance Ada Human)\n(subclass Cat Animal)\n",
        "gum/news.ptb": "(S (NP cats) (VP purr))\n(S (NP (DT a) (NN dog)) (VP barks))\n",
        "countries/all.json": json.dumps([{key: key + row for key in "abcd"} for row in "12"]),
    }
    for name in "bamboo/sts", "bamboo/sick":
        files[f"{name}_src.amr"] = graphs(*["see cat dog"] * 3)
        files[f"{name}_tgt.amr"] = graphs("see cat dog", "see cat owl", "eat fox egg")
        files[f"{name}_ratings.txt"] = "5\n3\n0\n"
        files[f"{name}_roles_src.amr"] = graphs(*["see cat dog"] * 2)
        files[f"{name}_roles_tgt.amr"] = graphs("spot dog cat", "spot cat dog")
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    evaluate.main([str(tmp_path), "--seeds", "2", "--sample", "4"])
    rows = [line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()]
    checks = {row[0]: row[1:] for row in rows if len(row) == 3}
    assert float(checks["sts, Pearson x 100"][0]) > 95
    assert checks["sts_roles, % told apart"] == ["100.0", "0.0"]
    assert checks["slog, sharing a vector"][0] == "0.0" != checks["slog, sharing a vector"][1]
    assert checks["countries, half finds the whole, %"][0] == "100.0"
    assert [row[3:5] for row in rows if row[1:2] == ["all"]] == [["100.0%", "0"]] * 3


def test_a_half_is_a_part_with_half_of_the_nodes():
    tree = tw.parse("a(b(c, d), e(f, g(h)))")
    for seed in range(10):
        half = evaluate.half(tree, random.Random(seed))
        assert len(half.heads) == 4 and set(half.links) < set(tree.links)
