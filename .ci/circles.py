"""Fails if the files of a crate import one another in a circle.

An import of a re-export counts as one of the file that defines the item.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import networkx

Module = tuple[str, ...]


def code_of(file: Path) -> str:
    """The text without comments and unit tests."""
    return re.sub(r"//.*", "", file.read_text().split("#[cfg(test)]\nmod tests")[0])


def paths_in(tree: str) -> Iterator[Module]:
    """Each path of a `use` tree such as `a::{b, c::{d, e}}`."""
    tree = re.sub(r" as \w+|\s", "", tree).replace(",}", "}")
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        flat = ",".join(group[1] + item for item in group[2].split(","))
        tree = tree[: group.start()] + flat + tree[group.end() :]
    return (tuple(path.split("::")) for path in tree.split(","))


def circles(root: Path) -> list[list[str]]:
    """The circles of the crate whose lib.rs or main.rs is `root`."""
    source = root.parent
    files = {
        tuple(part for part in file.relative_to(source).with_suffix("").parts if part != "mod"): file
        for file in source.rglob("*.rs")
        if file != root and not file.is_relative_to(source / "bin")
    }
    files[()] = root
    code = {module: code_of(file) for module, file in files.items()}
    uses = {
        module: [path for tree in re.findall(r"(?m)^(?:pub\S* )?use ([^;]+);", text) for path in paths_in(tree)]
        for module, text in code.items()
    }

    def home(module: Module, path: Module) -> Module | None:
        """The module that defines what `path` names in `module`, if it is in this crate."""
        if path[0] not in ("crate", "super", "self") and (*module, path[0]) not in files:
            return None
        for name in path:
            if name in ("crate", "super", "self"):
                module = {"crate": (), "super": module[:-1], "self": module}[name]
            elif (*module, name) in files:
                module = (*module, name)
            else:
                origins = (used for used in uses[module] if used[-1] == name)
                return next((home(module, used) for used in origins), module)
        return module

    graph: networkx.DiGraph[Module] = networkx.DiGraph()
    for module, text in code.items():
        rest = re.sub(r"\bpub(\(\w+\))? use [^;]+;", "", text)
        named = [path for tree in re.findall(r"\buse ([^;]+);", rest) for path in paths_in(tree)]
        rest = re.sub(r"\buse [^;]+;", "", rest)
        named += [tuple(path.split("::")) for path in re.findall(r"\b\w+(?:::\w+)+", rest)]
        graph.add_edges_from((module, other) for path in named if (other := home(module, path)) is not None)
    groups = networkx.strongly_connected_components(graph)
    return [sorted(str(files[module]) for module in group) for group in groups if len(group) > 1]


found = [circle for root in sys.argv[1:] for circle in circles(Path(root))]
for circle in found:
    print("These files import one another in a circle:", *circle)
sys.exit(bool(found))
