"""A long random walk with faults, in which nothing may be lost: python -m benchmarks.walk [steps] [seed]"""

import sys
import time

from benchmarks.report import print_table
from tests.browser.harness import LAPTOP, App, Server, chromium
from tests.browser.relay import Relay
from tests.browser.walk import Walk


def main(steps: int = 2000, seed: int = 0) -> None:
    since = time.monotonic()
    with Server() as server, Relay(server.port) as relay, chromium() as browser:
        taken = Walk(App(browser.new_context(**LAPTOP).new_page(), relay.url), server, relay, seed).run(steps)
    print_table(
        ("move", "times"), [(name.replace("_", " "), str(count)) for name, count in taken.most_common()]
    )
    print(f"\nNothing was lost in {steps:,} steps, which took {(time.monotonic() - since) / 60:.0f} minutes.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
