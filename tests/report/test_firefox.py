"""The report in Firefox, where it and geckodriver are installed."""

import shutil

import pytest

from pcamixdata import PCAmix, write_report

webdriver = pytest.importorskip("selenium.webdriver")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
DRIVER = shutil.which("geckodriver")
QUIET = {
    "app.update.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "services.settings.server": "data:,",
}


@pytest.fixture
def firefox():
    if not (FIREFOX and DRIVER):
        pytest.skip("Firefox or geckodriver is not installed")
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    options.add_argument("-headless")
    for name, value in QUIET.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(DRIVER)) as driver:
        driver.implicitly_wait(30)
        yield driver


def test_search_pointing_and_a_narrow_window(firefox, housing, tmp_path):
    def find(selector):
        return firefox.find_element("css selector", selector)

    alone = PCAmix(housing).scores["dim 3"].idxmin()  # no other row is within reach of the pointer
    res = PCAmix(housing.rename(index={alone: "波尔多"}))
    write_report(res, tmp_path / "report.html", coloring_ind="houses")
    firefox.set_window_size(500, 1000)  # it allows no narrower one
    firefox.get((tmp_path / "report.html").as_uri())
    find("body.drawn")
    find("#plane option:nth-child(2)").click()
    find("#search").send_keys("波尔多")
    assert f"axis 3: {res.scores.loc['波尔多', 'dim 3']:.3f}" in find("#found").text
    assert find("#ind .ytitle").get_attribute("textContent").startswith("Dim 3")
    firefox.execute_script("arguments[0].scrollIntoView({block: 'center'})", find("#ind"))
    ring = find("#ind .scatterlayer .trace:last-child .point")
    webdriver.ActionChains(firefox, duration=0).move_to_element(ring).perform()
    assert find("#ind .hovertext").get_attribute("textContent").startswith("波尔多")
    assert firefox.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    assert firefox.print_page().startswith("JVBER")  # a PDF file, in base 64
