"""Components as RTLIL, the text that Yosys reads."""

import re
from typing import Any

from amaranth import Fragment, Value
from amaranth.back import rtlil
from amaranth.hdl._ir import PortDirection
from amaranth.hdl._mem import MemoryInstance
from amaranth.lib import wiring

_NO_CONTENTS = re.compile(
    r"^ *cell \$meminit_v2 \S+\n(?: *(?:parameter|connect \\ADDR) .*\n)* *connect \\DATA \{ *\}\n.*\n *end\n",
    re.MULTILINE,
)


def to_rtlil(component: Any, name: str = "top") -> str:
    """Elaborate a component. Its member `i.payload` becomes the port `i__payload`.

    A memory that starts as zeros is written with no contents at all. Nothing here relies on those zeros, and
    Amaranth would spell them out bit by bit, which takes minutes for the memory of the `sim` target.
    """
    fragment = Fragment.get(component, None)
    pending = [fragment]
    while pending:
        part = pending.pop()
        pending += [child for child, *_ in part.subfragments]
        if isinstance(part, MemoryInstance) and not any(part._data._init._raw):
            part._data._init._raw = []
    ports = {
        "__".join(map(str, path)): (
            Value.cast(value),
            PortDirection.Input if member.flow == wiring.In else PortDirection.Output,
        )
        for path, member, value in component.signature.flatten(component)
    }
    return _NO_CONTENTS.sub("", rtlil.convert(fragment, name, ports=ports, emit_src=False))
