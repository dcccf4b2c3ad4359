import pytest

from thinwire.cli import main


@pytest.fixture
def thinwire(capsys, tmp_path, monkeypatch):
    """Runs the command in a folder of its own. It gives the output, or with `fails` the error line."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        out, err = capsys.readouterr()
        assert bool(status) == fails, err
        assert not fails or err.count("\n") == 1
        return err if fails else out

    return run
