import csv
import io
import random

import pytest

from thinwire.golden.errors import InputError
from thinwire.golden.structures import as_structure
from thinwire.readers import ReadWarning, SkippedWarning, parse

pytestmark = pytest.mark.filterwarnings("error")

FORMS = [parse("f(a, b)"), parse("g(c)")]
PETS = "id,kind,colour,label\n1,cat,black,yes\n2,dog,,no\n"


@pytest.mark.parametrize("separator", ",\t;|")
@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
def test_whatever_the_csv_module_writes_is_read_back(load, name, separator):
    rng = random.Random(separator)
    cells = ["a", "1,5", "x; y", 'say "no"', "two\nlines", "f(a, b)x", "é|"]
    # In a TSV file, a row with both tabs and line ends in its cells can also be read as unquoted rows.
    cells += ["t\tu"] * (separator != "\t")
    for _ in range(25):
        records = [{key: rng.choice(cells) for key in "pqr"} for _ in range(rng.randint(1, 6))]
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(["pqr", [], *(r.values() for r in records), [""] * 3])
        assert load(name, text.getvalue()) == [as_structure(record) for record in records]


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.tsv", "x\tf(a, b)\ny\tg(c)\n", {"column": 2}),
        ("a.txt", "x\tf(a, b)\ny\tg(c)\n", {"column": "2"}),
        ("a.csv", "x;f(a, b)\ny;g(c)\n", {"column": 2}),
        ("a.tsv", "f(a, b)\ng(c)\n", {"column": 1}),
        ("a.tsv", '"Hi" he said\tf(a, b)\n"Open\tg(c)\n', {"column": 2}),
        ("a.tsv", '"Open\tf(a, b)\nshut"\tg(c)\n', {"column": 2}),
        ("a.csv", 'n, Form\nx, "f(a, b)"\ny, g(c),\n', {"column": "form"}),
        ("a.csv", 'n,form\nx,"f(a, b)"\ny,g(c)\n', {"column": 2, "id": "n"}),
        ("a.csv", "n,form\nx,(f a b)\ny,(g c)\n", {"column": "form", "format": "kif"}),
        ("a.csv", "x:f(a, b)\ny:g(c)\n", {"column": 2, "separator": ":"}),
    ],
)
def test_a_column_of_expressions(load, name, text, options):
    structures = load(name, text, **options)
    assert structures == FORMS == [parse(structure.text, structure.format) for structure in structures]


def test_a_doubtful_first_row_is_never_settled_in_silence(load):
    text = "x\tform\ny\tf(a, b)\nz\tg(c)\n"
    with pytest.warns(ReadWarning, match="'form', as a header"):
        assert load("a.tsv", text, column=2) == FORMS
    assert load("a.tsv", text, column=2, header=False) == [parse("form"), *FORMS]
    with pytest.warns(ReadWarning, match="as data"):
        assert len(load("a.tsv", text.replace("form", "Form (gold)"), column=2)) == 3
    for rows in "5.1,3.5,rose\n4.9,3.0,iris\n", "tall,red,rose\nshort,blue,rose\n":
        with pytest.warns(ReadWarning, match="looks like data"):
            load("a.csv", rows)
    with pytest.warns(ReadWarning, match="--column 2"):
        load("a.tsv", text)


def test_records(load):
    pets = load("a.csv", PETS, id="id", ignore=[4])
    assert pets == [parse("{kind=cat, colour=black}"), parse("{kind=dog}")]
    assert [(pet.id, pet.text) for pet in pets] == [("1", "1,cat,black,yes"), ("2", "2,dog,,no")]
    assert load("a.data", "p,x,x\ne,x,y\n", header=False, ignore=["1"])[1] == parse("{2=x, 3=y}")


@pytest.mark.parametrize(
    "query",
    [
        "colour=black, kind=cat",
        "{kind=cat, colour=black}",
        '{"kind": "cat", "colour": "black"}',
        "9;cat;black;no",
        "9,cat,black,",
        "cat,black",
    ],
)
def test_queries_for_records(load, query):
    cat, _ = load("a.csv", PETS.replace(",", ";"), id="id", ignore=["label"])
    assert parse(query, cat.format) == cat
    with pytest.raises(InputError, match=r"kind=value.*4 cells"):
        parse("cat", cat.format)


@pytest.mark.parametrize("title", ["My pets\n", "My pets,,,\n,,,\n", "Made,today\n\n", "sep=,\n"])
def test_a_title_is_refused_or_skipped(load, title):
    with pytest.raises(InputError, match="line 1, column 1: this looks like a title"):
        load("a.csv", title + PETS)
    with pytest.warns(SkippedWarning):
        pets = load("a.csv", title + PETS, skip_bad=True)
    assert [(pet, pet.id) for pet in pets] == [(pet, pet.id) for pet in load("a.csv", PETS)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("y,g(c),more", "column 1: the table has 2 columns, but this row has 3"),
        ("y", "column 1: the table has 2 columns, but this row has 1"),
        ('y,"g(c)', "column 1: a quoted cell is never closed"),
        ("n,form", "column 1: this row repeats the header"),
        (",g(c)", "column 1: this row's ID is empty"),
        ("y,", "column 2: no structure"),
        ('g(c,"g(c"', "column 7: this bracket is never closed"),
        ('y,"g(""c"") d"', "column 13: expected the end"),
    ],
)
def test_a_bad_row(load, row, cause):
    text = f'n,form\nx,"f(a,\nb)"\n{row}\nz,g(c)\n'
    with pytest.raises(InputError, match=f"line 4, {cause}"):
        load("a.csv", text, column="form", id="n")
    with pytest.warns(SkippedWarning, match="skipped 1 "):
        assert load("a.csv", text, column="form", id="n", skip_bad=True) == FORMS


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (PETS, {"column": "form"}, "no column 'form'.*'kind'"),
        (PETS, {"id": 0}, "no column 0"),
        (PETS, {"id": "id", "header": False}, "with no header"),
        (PETS, {"ignore": [1, 2, 3, 4]}, "nothing to encode"),
        (PETS, {"separator": "::"}, "one character"),
        ("p,x,x\ne,x,y\n", {}, "--no-header"),
        (",a,b\n0,x,y\n", {}, "no name for column 1"),
        ("a;1,5\nb;2,5\n", {"header": False}, "--separator"),
    ],
)
def test_refused(load, text, options, cause):
    with pytest.raises(InputError, match=cause):
        load("a.csv", text, **options)


def test_a_long_cell(load):
    assert len(load("a.csv", "form\n" + "x" * 200_000, column="form")[0].text) == 200_000
