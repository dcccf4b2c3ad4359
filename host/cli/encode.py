"""`thinwire encode`: files of structures to a file of their vectors and IDs."""

import argparse

from thinwire.cli import index


def configure(parser: argparse.ArgumentParser) -> None:
    index.configure(parser)


def run(args: argparse.Namespace) -> None:
    index.run(args, vectors_only=True)
