"""What holds for every format."""

import random
import subprocess
import sys

import pytest

from tests.golden.structures.samples import damaged
from thinwire.golden.errors import InputError
from thinwire.golden.structures import MAX_DEPTH, ParseError
from thinwire.readers import FORMATS, SkippedWarning, parse, read, read_all

RECORDS = ["{a=é, b=1}", '{a="x, y"}']
SAMPLES = {
    "call": ("# forms\nf(a, r=é)\n\n#1=g(#1#)\n", ["f(a, r=é)", "#1=g(#1#)"]),
    "sexpr": (
        '; a (comment\n(doc a "x (;\n\\"é") ; more)\n(forall ((?X A) ?Y)\n  (?R ()))\n',
        [r'doc(a, "x (;\n\"é")', "forall([?X(A), ?Y], ?R([]))"],
    ),
    "penn": (
        '(S (: ;)\n  (`` ") (# #))\n\n( (NP (NN é)))\n',
        [r'S(:(;), ``("\""), "#"("#"))', "[NP(NN(é))]"],
    ),
    "penman": (
        '# ::snt a (b\n(w / want~e.1 :ARG0 b\n  :ARG1 (g / go :ARG0 (b / boy)))\n\n(n / C# :op1 "é) #~1")\n',
        ["want(ARG0=#1=boy, ARG1=go(ARG0=#1#))", 'C#(op1="é) #~1")'],
    ),
    "json": ('[\n {"a": "é", "b": 1.0},\n {"a": "x, y"}\n]\n', RECORDS),
    "jsonl": ('{"b": 1, "a": "\\u00e9"}\n\n{"a": "x, y"}\n', RECORDS),
    "csv": ('a,b\né,1\n"x, y",\n', RECORDS),
    "tsv": ("a\tb\né\t1\nx, y\t\n", RECORDS),
}
every_format = pytest.mark.parametrize("format", FORMATS)


@every_format
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("\n \n", "\r")])
def test_samples(load, format, start, newline):
    text, expected = SAMPLES[format]
    name = "sample" + FORMATS[format].extensions[0].upper()
    structures = load(name, (start + text).replace("\n", newline))
    assert structures == [parse(form) for form in expected]
    assert [structure.id for structure in structures] == [f"{name}#1", f"{name}#2"]
    assert [parse(structure.text, structure.format) for structure in structures] == structures
    assert load("misnamed.json", text, format=format) == structures


@every_format
@pytest.mark.filterwarnings("ignore::thinwire.readers.ReadWarning")
def test_fuzz(load, format):
    rng = random.Random(format)
    outcomes = set()
    for _ in range(300):
        text = damaged(rng, SAMPLES[format][0])
        column = rng.choice([None, 1]) if FORMATS[format].separator else None
        try:
            structures = load("fuzz", text, format=format, column=column, skip_bad=rng.random() < 0.5)
            assert all(parse(str(structure)) == structure for structure in structures)
            outcomes.add("read")
            parse(damaged(rng, structures[0].text), structures[0].format)
        except InputError as error:
            outcomes.add("refused")
            if isinstance(error, ParseError) and error.path:
                assert 1 <= error.column <= len(text.split("\n")[error.line - 1]) + 1
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize(
    ("name", "text", "place", "kept"),
    [
        ("a.txt", "a\n  f(b))\nc\n", "line 2, column 7", "ac"),
        ("a.txt", "a\nsome words\tf(b)\nc\n", "line 2, column 1: a tab", "ac"),
        ("a.kif", "(a)\n(f (g b)\n  x\n(c)\n", "line 2, column 1: this bracket is never closed", "ac"),
        ("a.kif", "(a)\n(f (g b))\n  (h x))\n(c)\n", "line 3, column 3", "ac"),
        ("a.kif", '(a)\n(f "b)\n(c)\n', "line 2, column 4: this string", "ac"),
        ("a.ptb", "A title\n(a) (c)\n", "line 1, column 1: expected '\\('", "ac"),
        ("a.amr", "(x / a)\n# note\n(x / b\n  c)\n(x / c)\n", "line 4, column 3: not PENMAN", "ac"),
        ("a.amr", "(x / a)\n(x / b :r (y / d)\n(x / c)\n", "line 2, column 1: this bracket", "ac"),
        ("a.amr", "(x / a)\n(x / b) :r d)\n(x / c)\n", "line 2, column 9: expected the end", "ac"),
        ("a.amr", "(x / a)\n(x / b :r (x / d))\n", "line 2, column 11: variable x is defined twice", "a"),
        ("a.amr", "(x / a)\n(x / b :r)\n", "line 2, column 8: nothing follows :r", "a"),
        ("a.json", '["a",\n {"k": nil}, "c"]', "line 2, column 8: not JSON", "ac"),
        ("a.jsonl", '"a"\n{"k": 1, "k": 2}\n"c"', "line 2, column 1: an object has the key 'k' twice", "ac"),
        ("a.jsonl", '"a"\n"\\ud800"\n', "line 2, column 1: .* not a Unicode character", "a"),
    ],
)
def test_a_bad_entry_is_placed_or_skipped(load, name, text, place, kept):
    with pytest.raises(ParseError, match=f"{name}, {place}"):
        load(name, text)
    with pytest.warns(SkippedWarning, match=f"skipped 1 bad entry.*{place}"):
        assert load(name, text, skip_bad=True) == [parse(symbol) for symbol in kept]


def test_many_unclosed_entries_are_each_skipped(load):
    with pytest.warns(SkippedWarning) as caught:
        structures = load("a.kif", "(bad (x)\n(good)\n" * 2000, skip_bad=True)
    assert (caught[0].message.count, len(structures), structures[-1].id) == (2000, 2000, "a.kif#4000")


@pytest.mark.parametrize(
    ("format", "opening", "leaf", "closing"),
    [("sexpr", "(f ", "(a)", ")"), ("jsonl", '{"k":', "1", "}"), ("penman", "(vN / f :r ", "(v / a)", ")")],
)
def test_depth_limit(load, format, opening, leaf, closing):
    def nest(depth):
        return "".join(opening.replace("N", str(level)) for level in range(depth)) + leaf + closing * depth

    assert len(load("deep", nest(MAX_DEPTH), format=format)[0].edges) == MAX_DEPTH
    for depth in MAX_DEPTH + 1, 50 * MAX_DEPTH:
        with pytest.raises(ParseError, match="deeper than the limit"):
            load("deep", nest(depth), format=format)


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.xyz", "f(a)", {}, "use --format"),
        ("a.txt", "f(a)", {"format": "yaml"}, "no format 'yaml'"),
        ("a.txt", "f(a)", {"format": 5}, "a format is a name"),
        ("a.csv", "a,b\n1,2", {"separator": 5}, "one character"),
        ("a.txt", "\n", {}, "no structures"),
        ("a.txt", "f(", {"skip_bad": True}, "never closed"),
        ("a.txt", "a\nf(é)".encode("latin-1"), {}, "line 2, column 3: this is not UTF-8"),
        ("a.txt", "f(a)".encode("utf-16-le"), {}, "save the file as UTF-8"),
        ("a.kif", "(a)", {"column": 1}, "--column is for tables"),
        ("a.kif", "(a)", {"id": 1}, "for tables and JSON"),
        ("a.json", '{"a": 1}\n{"a": 2}', {}, "line 2, column 1: .*--format jsonl"),
        ("a.json", '["a", {"k": 1, "b"]', {"skip_bad": True}, "line 1, column 19"),
        ("a.json", '["a"] "b"', {"skip_bad": True}, "line 1, column 7"),
        ("a.json", '[{"a": 1}]', {"ignore": ["b"]}, "no entry has the key 'b'"),
        ("a.json", '[{"a": 1}]', {"id": "b"}, "no string or number under 'b'"),
    ],
)
def test_refused_files(load, name, content, options, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        load(name, content, **options)


@pytest.mark.parametrize("path", [None, 3, b"a.txt", ["a.txt"], "a\0.txt"])
def test_what_is_no_path_is_refused(path):
    with pytest.raises(InputError, match="the path of a file"):
        read(path)
    with pytest.raises(InputError, match="the path of a file"):
        read_all([path])


def test_options_of_the_wrong_type_are_refused(load):
    with pytest.raises(InputError, match="names or numbers"):
        load("a.csv", "a,b\n1,2", ignore=None)
    with pytest.raises(InputError, match="a format is a name"):
        parse("a", None)


def test_a_file_of_queries_leaves_out_the_keys_that_its_format_does(load):
    [item] = load("a.json", '{"n": 7, "label": "x", "a": "b"}', id="n", ignore="label")
    queries = load("queries.txt", '[{"n": 8, "label": "y", "a": "b"}, {"a": "b"}]', format=item.format)
    assert queries == [parse("{a=b}")] * 2


def test_json_ids_and_ignored_keys_are_not_encoded(load):
    [one] = load("a.json", '{"n": 7, "label": "x", "a": {"n": [null]}}', id="n", ignore="label")
    assert (one.id, one) == ("7", parse("{a={n=[null]}}"))
    assert parse('{"label": "y", "a": {"n": [null]}}', one.format) == one


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        ("(q / want :ARG1 (p / go :ARG0 (z / boy)) :ARG0 z)", "want(ARG0=#1=boy, ARG1=go(ARG0=#1#))"),
        ("(w / want :ARG0 (b / boy :ARG0-of (g / go)) :ARG1 g)", "want(ARG0=#1=boy, ARG1=go(ARG0=#1#))"),
        ("(b / boy :ARG0-of (g / go))", "#1=boy{go(ARG0=#1#)}"),
        ("(a / x :r-of (b / y :s (c / z :t b)))", "#1=x{#2=y(r=#1#, s=#3#), #3=z(t=#2#)}"),
        ("(g / group :consist-of (p / person) :polarity -)", "group(consist-of=person, polarity=-)"),
        ('(a / a :r a :s "a")', "#1=a(r=#1#, s=a)"),
    ],
)
def test_graphs(graph, expected):
    assert parse(graph, "penman") == parse(expected)


def test_ids_stay_distinct_across_files(tmp_path):
    files = {"a/x.txt": "a", "b/x.txt": "b", "y.txt": "c", "p.amr": "# ::id 0\n(a)", "q.amr": "# ::id 0\n(a)"}
    files["r.amr"] = "# ::id elsewhere\n\n# ::id own ::date today\n(a)"
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    ids = [structure.id for structure in read_all(tmp_path / name for name in files)]
    long = [str(tmp_path / name) for name in ("a/x.txt#1", "b/x.txt#1", "p.amr#0", "q.amr#0")]
    assert ids == [*long[:2], "y.txt#1", *long[2:], "own"]


def test_penman_is_imported_only_when_needed():
    subprocess.run(
        [sys.executable, "-c", "import sys, thinwire.readers; assert 'penman' not in sys.modules"], check=True
    )
