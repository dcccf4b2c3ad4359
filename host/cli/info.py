"""`thinwire info`: what a target can do, what an index holds, or which serial ports there are."""

import argparse
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from thinwire.cli.options import add_space_options, add_target_options, check_space_options, open_target
from thinwire.cli.output import add_json_option, one_line, report
from thinwire.indexes import files


def configure(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("index", nargs="?", metavar="INDEX", help="describe this index, and not a target")
    what.add_argument("--ports", action="store_true", help="list the serial ports that a board may be on")
    add_json_option(parser)
    add_space_options(parser, scheme=False)
    add_target_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.ports:
        ports = _usb_ports()
        lines = [f"{port['port']}  {one_line(port['description'])}" for port in ports]
        report(args, ports, lines or ["No USB serial port was found."])
        return
    facts = _target(args) if args.index is None else _index(args)
    shown = {name: value for name, value in facts.items() if value is not None}
    report(args, facts, (f"{name:14}{one_line(value)}" for name, value in shown.items()))


def _target(args: argparse.Namespace) -> dict[str, Any]:
    with open_target(args) as device:
        return {"thinwire": version("thinwire"), "target": args.on, **asdict(device.space), **device.info}


def _index(args: argparse.Namespace) -> dict[str, Any]:
    contents = files.load(args.index)
    check_space_options(args, args.index, contents)
    vectors = contents.vectors
    density = round(float(vectors.ones.mean()) / vectors.space.n, 4) if len(vectors) else None
    facts = {"scheme": contents.scheme, "format": contents.format, "items": len(vectors), "density": density}
    return {"index": args.index, **asdict(vectors.space), **facts}


def _usb_ports() -> list[dict[str, str]]:
    from serial.tools.list_ports import comports

    return [
        {"port": port.device, "description": f"{port.description} ({port.vid:04x}:{port.pid:04x})"}
        for port in sorted(comports())
        if port.vid is not None
    ]
