from tests.browser.harness import Server
from tests.browser.relay import Relay
from tests.browser.walk import Walk


def test_a_random_walk_with_faults_loses_nothing(visitor):
    with Server() as server, Relay(server.port) as relay:
        taken = Walk(visitor(relay.url), server, relay, seed=1).run(100)
    assert taken.keys() >= {
        "click",
        "spray",
        "undo",
        "choose_data",
        "reload",
        "go_back",
        "cut",
        "go_silent",
        "kill",
    }
