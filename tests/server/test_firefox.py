"""The main path in Firefox, driven through geckodriver."""

import shutil

import pytest

pytest.importorskip("selenium")

from selenium import webdriver
from selenium.webdriver.common.by import By

from tests.kg.notation import Note, add


@pytest.fixture
def firefox():
    browser, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (browser and driver):
        pytest.skip("firefox-esr or geckodriver is not on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.set_preference("network.dns.disabled", True)  # So that it reaches nothing but 127.0.0.1.
    for argument in ("-headless", "--width=1400", "--height=900"):
        options.add_argument(argument)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as window:
        window.implicitly_wait(30)
        yield window


def test_a_text_is_read_selected_and_corrected_and_its_events_are_shown(firefox, home, graph):
    def find(path):
        return firefox.find_element(By.XPATH, f"//main/*[not(@hidden)]{path}")

    add(graph, Note("foxed").event("flooded", "Windhoek", "Rain").mention("Lusaka"))
    firefox.get(f"{home}#/documents?id=foxed")
    find("//*[@class='marker'][@transform][contains(., 'Lusaka')]/*[@class='dot']").click()
    assert find("//mark[contains(@class, 'chosen')]").text == "Lusaka"
    find("//button[.='Edit']").click()
    tool = find("//button[.='Add person or thing']")
    webdriver.ActionChains(firefox).double_click(find("//div[@class='text']/span[1]")).perform()
    tool.click()
    find("//button[.='Save'][not(@disabled)]").click()
    find("//*[@role='status'][contains(., 'Saved.')]")
    assert [entity.name for entity in graph.annotation("foxed").entities] == ["Rain"]
    firefox.get(f"{home}#/events?place=Namibia")
    assert find("//blockquote").text == "Rain flooded Windhoek."
