"""What installed hooks run. It skips the command line's imports, since it runs at every turn."""

import gc
import sys


def main() -> None:
    # At Python's defaults the collector takes a tenth of an idle hook, while importing and at exit.
    gc.set_threshold(50_000, 20, 20)
    from moored.agents.hooks.events import run_hook

    sys.stdout.write(run_hook(" ".join(sys.argv[1:]), sys.stdin.buffer.read()))
    gc.freeze()


main()
