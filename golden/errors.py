"""The errors that thinwire raises on purpose."""


class Error(Exception):
    """The base of every thinwire error. Its message is one line that names the cause."""


class InputError(Error, ValueError):
    """An argument, vector, structure or file that cannot be used."""


class ThinningError(Error):
    """A thinning that cannot reach the number of ones asked for."""


class TargetError(Error):
    """A target that cannot be reached, or cannot do what is asked."""


class ToolError(Error):
    """A compiler, synthesis tool or programmer that is missing or has failed."""


def installing(extra: str) -> str:
    """How to get what an extra adds. thinwire is in no index, where its name may be someone else's."""
    from importlib.metadata import requires

    needs = (requirement.partition(";") for requirement in requires("thinwire") or ())
    return "run pip install " + " ".join(f'"{need}"' for need, _, marker in needs if f'"{extra}"' in marker)
