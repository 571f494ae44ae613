"""The wheel's `apsp`, which turns into the real command.

It stands outside the package, because importing that and NumPy takes longer than a small solve.
"""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "apsp", "bin", "apsp"), sys.argv)
