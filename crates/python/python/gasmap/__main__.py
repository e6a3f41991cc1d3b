"""``python -m gasmap``."""

import sys

from _gasmap_command import main

if __name__ == "__main__":
    sys.exit(main())
