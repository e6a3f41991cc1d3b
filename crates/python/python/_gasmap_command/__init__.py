"""The ``gasmap`` command. It stands outside the package, which would first import scikit-learn."""

import signal
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec


def main() -> int:
    package = find_spec("gasmap")
    spec = package and PathFinder.find_spec("gasmap._native", package.submodule_search_locations)
    if spec is None or spec.loader is None:
        raise ImportError("gasmap is not installed whole; install it again")
    native = sys.modules.get(spec.name)
    if native is None:
        native = module_from_spec(spec)
        spec.loader.exec_module(native)
    # Python's own handler would wait for the command to end.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return int(native.command(sys.argv[1:]))
