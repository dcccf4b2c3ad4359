"""Every experiment, by the name of its files."""

from collections.abc import Callable

from thinwire.paper.comparisons import analogies, binding, recovery
from thinwire.paper.experiments import assemblies, densities, properties, retrieval, similarities
from thinwire.paper.lab import Lab
from thinwire.paper.results import Result

EXPERIMENTS: dict[str, Callable[[Lab], Result]] = {
    "table1": properties.table_1,
    "table2": densities.table_2,
    "table3": densities.table_3,
    "table4": densities.table_4,
    "figure1": densities.figure_1,
    "figure2": assemblies.figure_2,
    "memory": assemblies.recall,
    "section6": retrieval.section_6,
    "figure7": similarities.figure_7,
    "figure8": similarities.figure_8,
    "section8": retrieval.section_8,
    "recovery": recovery.recovery,
    "binding": binding.binding,
    "analogies": analogies.analogies,
}
