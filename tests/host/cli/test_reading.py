import argparse

from thinwire.cli.reading import add_reading_options, read_files
from thinwire.readers import parse


def test_options_reach_the_reader_and_the_skipped_count_is_printed(tmp_path, capsys):
    path = tmp_path / "rows.log"
    path.write_text("x\ta\tb\tc\td\nshort\ny\te\tf\tg\th\nshort\n")
    parser = argparse.ArgumentParser()
    add_reading_options(parser)
    options = "--format csv --separator tab --no-header --id 1 --ignore 2,3 --ignore 5 --skip-bad"
    structures = read_files([path], parser.parse_args(options.split()))
    assert {structure.id: structure for structure in structures} == {"x": parse("{4=c}"), "y": parse("{4=g}")}
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert err.startswith(f"thinwire: skipped 2 bad entries; the first: {path}, line 2, column 1")
