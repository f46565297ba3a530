"""The built-in pages, as Chromium shows them."""

import pytest
from selenium.webdriver.common.by import By

from harness import drops
from harness.browser import PHONE, find, find_all, follow, status_of, submit, texts
from harness.exporter import source_flags, write_config

pytestmark = [pytest.mark.asan, pytest.mark.slow]

AWKWARD_MODEL = 'a/b <i>&"c" #d?e=%2F+é'
AWKWARD_TEST = "tests/t.py::test_p[<script>document.title='x'</script>" + "w" * 300 + "]"
AWKWARD_MESSAGE = 'ValueError: <img src=x onerror="document.title=1"> &amp; {}'
BROKEN = [drops.node_id("bert", f"test_{i}") for i in range(3)]
PREFIX = "/ci/tcid"
TABS = ["Overview", "Incidents", "Runs", "Compare", "Flaky", "Slower", "Pull requests"]


@pytest.fixture(scope="module")
def site(start_for_module, tmp_path_factory):
    """Three days. On the last, bert breaks on amd alone, gpt2 crashes there, and one of llama's tests recovers."""
    folder = tmp_path_factory.mktemp("drops")
    awkward = drops.entry(9, single=[AWKWARD_TEST], message=AWKWARD_MESSAGE, job_link={"single": "javascript:alert(1)"})
    for age in (2, 1, 0):
        for hardware in ("amd", "nvidia"):
            today_on_amd = age == 0 and hardware == "amd"
            run = folder / hardware / drops.days_ago(age)
            models = {
                "bert": drops.failing("bert", 3 if today_on_amd else 0),
                "gpt2": drops.crashed() if today_on_amd else drops.entry(),
                "llama": drops.failing("llama", 0 if today_on_amd else 1),
                "minor": drops.entry(),
                AWKWARD_MODEL: awkward,
            }
            drops.put_results(run, **models)
            drops.put_collated(run, "single", commit=f"c0ffee{age}")
    drops.put(folder / "amd/<b>cut.xml", "<testsuite>")
    config = write_config(
        folder / "exporter.yml",
        important_models=["bert", "gpt2", "llama", AWKWARD_MODEL],
        sources=[{"hardware": hardware, "path": hardware} for hardware in ("amd", "nvidia", "tpu")],
    )
    exporter = start_for_module.exporter(config, f"--web.external-url=https://ci.example{PREFIX}/")
    return f"http://{exporter.address}{PREFIX}"


def test_the_first_screen_says_whether_the_branch_is_red_since_when_and_whether_the_runs_are_whole(browser, site):
    browser.get(site)

    assert texts(browser, "h1") == [f"The default branch is red since {drops.days_ago(2)} or earlier"]
    assert "6 failures on amd and nvidia. Results are missing or late on amd and tpu." in texts(browser, "main > p")
    assert texts(browser, "#runs .rate") == ["incomplete", f"{2 / 310:.2%}"]
    assert f"incomplete ({4 / 210:.2%}, 100 missing)" in texts(browser, "#runs td")[0]
    assert texts(browser, "#runs .tag:not(.bad)") == ["1 of 5 models incomplete", "5 models complete"]
    assert [line.get_attribute("d").count("L") for line in find_all(browser, ".line")] == [1, 2]


def test_a_phones_first_screen_has_a_rate(browser, start, tmp_path):
    for hardware in ("amd", "nvidia"):
        drops.put_results(tmp_path / hardware / drops.days_ago(0), bert=drops.failing("bert", 3))
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", PHONE)
    browser.get(start.exporter(*source_flags(tmp_path)).url)
    bottom = browser.execute_script("return document.querySelector('.rate').getBoundingClientRect().bottom")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    assert bottom < PHONE["height"]


def test_the_start_page_lists_each_thing_once(browser, site):
    browser.get(site)

    assert texts(browser, "#incidents .title") == [
        "gpt2: the job crashed (100 tests missing)",
        "bert: AssertionError: not close",
    ]
    assert texts(browser, "#changes tbody tr") == [f"{drops.node_id('llama', 'test_0')} llama amd no longer failing"]


def test_bars_are_in_proportion_and_a_crash_has_none(browser, site):
    browser.get(site)
    rows = {row.text.split()[0]: row for row in find_all(browser, "#models tbody tr")}

    bar = find(rows["bert"], ".bar")
    failed = find(bar, ".failed")
    assert failed.size["width"] / bar.size["width"] == pytest.approx(0.03, abs=0.005)
    assert texts(rows["bert"], ".wide") == ["3.00% 3 failed, 97 passed", "0.00% 100 passed"]
    assert texts(rows["gpt2"], ".wide")[0] == "– 100 missing incomplete: the job crashed"
    assert not find_all(rows["gpt2"], "[data-label=amd] .passed")
    assert "minor" not in rows
    follow(browser, "show all 5")
    assert "minor" in texts(browser, "#models tbody th")


def test_the_start_page_names_what_is_wrong_with_the_sources(browser, site):
    browser.get(site)

    assert "down: No such file or directory" in texts(browser, "#sources tbody tr")[2]
    (rejected,) = texts(browser, "#rejected tbody tr")
    assert "amd/<b>cut.xml truncated ends before its root element is closed" in rejected


def test_a_model_page_has_message_strip_commits_and_job_link(browser, site):
    browser.get(site)
    follow(find(browser, "#models"), "bert")

    assert browser.current_url == f"{site}/models/bert"
    assert texts(browser, "#amd .item .title") == BROKEN
    assert not texts(browser, "#nvidia .item")
    test = find(browser, "#amd .item")
    assert texts(test, "pre") == ["AssertionError: not close"]
    assert texts(test, ".tag") == ["single GPU", "mismatch", "new", "regression", "only on amd"]
    assert "last good c0ffee1, first bad c0ffee0" in test.text
    strip = [cell.get_attribute("class") for cell in find_all(test, ".strip i")]
    assert strip == ["not_failed", "not_failed", "failed"]
    assert test.find_element(By.LINK_TEXT, "log").get_attribute("href") == "https://ci.example/job/single"


def test_awkward_names_stay_text_and_only_web_addresses_are_links(browser, site):
    browser.get(site)
    follow(browser, AWKWARD_MODEL)

    assert browser.title == f"{AWKWARD_MODEL} · tcid_exporter"
    assert texts(browser, "#amd .item .title") == [AWKWARD_TEST]
    assert texts(browser, "#amd pre") == [AWKWARD_MESSAGE]
    assert not find_all(browser, "script, img")
    links = [link.get_attribute("href") for link in find_all(browser, "a[href]:not(svg a)")]
    assert all(link.startswith(site) for link in links)


@pytest.mark.parametrize("model", [".", "..", "../x"])
def test_a_model_that_is_named_like_a_step_in_a_path_has_a_page(browser, start, tmp_path, model):
    drops.put_results(tmp_path / "amd" / drops.days_ago(0), **{model: drops.entry(9, single=BROKEN)})
    browser.get(start.exporter(write_config(tmp_path / "exporter.yml"), f"--source=amd={tmp_path / 'amd'}").url)

    follow(browser, model)

    assert browser.title == f"{model} · tcid_exporter"
    assert texts(browser, "#amd .item .title") == BROKEN


def test_awkward_text_stays_text_in_a_search_and_a_story_which_fit_a_phone(browser, site):
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", PHONE)
    browser.get(site)
    submit(browser, "[name=q]", "<IMG src=x")
    found = texts(browser, "#messages pre")
    widths = [browser.execute_script("return document.documentElement.scrollWidth")]
    find(browser, "#messages th a").click()
    widths.append(browser.execute_script("return document.documentElement.scrollWidth"))
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    assert found == texts(browser, "#results td.long code")[:1] == [AWKWARD_MESSAGE]
    assert texts(browser, "h1 code") == [AWKWARD_TEST]
    assert not find_all(browser, "main :is(img, script), [href^=javascript]")
    assert max(widths) <= PHONE["width"]


def test_an_unknown_model_is_a_404_that_leads_back(browser, site):
    browser.get(f"{site}/models/%3Cb%3Enone")

    assert status_of(browser) == 404
    assert texts(browser, "#refusal p")[0].endswith("no model called <b>none")
    follow(browser, "See all models")
    assert texts(browser, "#models tbody th")


@pytest.mark.parametrize("link", [*TABS, "bert: AssertionError: not close", AWKWARD_MODEL])
def test_a_page_fits_a_phone_follows_the_colour_scheme_and_loads_nothing_else(browser, site, link):
    browser.get(site)
    follow(browser, link)
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", PHONE)
    backgrounds = []
    for scheme in ("light", "dark"):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        backgrounds.append(browser.execute_script("return getComputedStyle(document.body).backgroundColor"))
    width = browser.execute_script("return document.documentElement.scrollWidth")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    assert width <= PHONE["width"]
    assert backgrounds == ["rgb(245, 246, 248)", "rgb(17, 18, 23)"]
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    own = browser.execute_script("return [...document.links].filter(a => a.host == location.host).map(a => a.pathname)")
    assert own and all(path.startswith(f"{PREFIX}/") for path in own)


def test_a_job_link_that_is_no_web_address_is_left_out(start, tmp_path):
    links = ["javascript:alert(1)//https://x", " https://x", "//x", "/\\x", "/\t/x", "data:,x"]
    models = {
        f"m{number}": drops.failing("m", 1, job_link={"single": link, "multi": "HTTPS://ci.example/1"})
        for number, link in enumerate(links)
    }
    drops.put_results(tmp_path / drops.days_ago(0), **models)
    exporter = start.exporter(f"--source=amd={tmp_path}")

    for model in models:
        page = exporter.get(f"/models/{model}").text
        assert "multi-GPU job" in page and "single-GPU job" not in page and ">log<" not in page
