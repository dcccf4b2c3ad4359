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
    """How to get an extra. The package is not in any index, where its name may be someone else's."""
    return f"run pip install '.[{extra}]' in thinwire's checkout"
