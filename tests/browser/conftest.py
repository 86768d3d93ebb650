import pytest

from tests.browser.driver import Tab, chromium, server


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def url():
    with server() as process:
        yield process.url


@pytest.fixture
def tab(browser, url):
    opened = Tab(browser, url)
    yield opened
    opened.page.close()
    assert not opened.outside  # every page works with no network
