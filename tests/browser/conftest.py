import pytest

from tests.browser.harness import LAPTOP, App, Server, chromium


@pytest.fixture(scope="session")
def server():
    """Started with the README's command."""
    with Server(["scripts/start"]) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visitor(browser, server):
    """Makes tabs, each in a browser profile of its own. None may end with an error."""
    apps = []

    def new(url=server.url, **options):
        apps.append(App(browser.new_context(**(LAPTOP | options)).new_page(), url))
        return apps[-1]

    yield new
    for app in apps:
        failures = app.page.get_by_test_id("stException").or_(app.page.get_by_text("on our side")).count()
        app.page.context.close()
        assert app.errors == []
        assert failures == 0


@pytest.fixture
def app(visitor):
    return visitor()
