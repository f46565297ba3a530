"""Each question that the pages answer, followed from the start page in Chromium."""

import datetime as dt

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from harness import builds, drops
from harness.browser import PHONE, find, find_all, follow, status_of, submit, texts
from harness.exporter import write_config

pytestmark = pytest.mark.slow

BUILDS = 24
FIRST = dt.datetime.now(dt.timezone.utc).replace(hour=0, minute=0, second=0, microsecond=0) - dt.timedelta(BUILDS - 1)
LETTERS = {
    "test_broken": "P" * 21 + "FFF",
    "test_mended": "PPPFFFS." + "P" * 16,
    "test_flaky": "PPFPPRPP" * 3,
}


def day_of(build):
    return str((FIRST + dt.timedelta(build - 1)).date())


@pytest.fixture(scope="module")
def site(start_for_module, tmp_path_factory):
    """A build a day, up to today. On amd, bert's tests do as LETTERS says, and one is slow in the last six builds."""
    folder = tmp_path_factory.mktemp("drops")
    for index in range(BUILDS):
        for hardware in ("amd", "nvidia"):
            on_amd = hardware == "amd"
            cases = [
                builds.case(name, letters[index] if on_amd else "P", message=f"KeyError: '{name.upper()}'")
                for name, letters in LETTERS.items()
            ]
            cases.append(builds.case("test_slow", "P", seconds=60 if on_amd and index >= BUILDS - 6 else 10))
            cases.append(builds.case("test_boxes", "P", model="table_transformer"))
            builds.put_build(folder / hardware, index + 1, *cases, first=FIRST)
    return start_for_module.exporter(*(f"--source={name}={folder / name}" for name in ("amd", "nvidia"))).url


@pytest.fixture(scope="module")
def large_site(start_for_module, tmp_path_factory):
    """Sixty models on four hardwares. Today on amd, fifteen break, thirty recover, and zeta's multi-GPU job crashes."""
    folder = tmp_path_factory.mktemp("drops")
    names = [f"m{number:02}" for number in range(60)]
    hardwares = ("amd", "intel", "nvidia", "tpu")
    for age in (1, 0):
        for hardware in hardwares:
            changed = age == 0 and hardware == "amd"
            counts = [3 + i if i < 15 and changed else int(i >= 30 and not changed) for i in range(len(names))]
            models = {name: drops.failing(name, count) for name, count in zip(names, counts)}
            both = [drops.node_id("worst", f"test_{i}") for i in range(17)]
            models["worst"] = drops.entry(66, single=both, multi=both)
            half = {"error": True, "job_link": {"single": "https://ci.example/1"}}
            models["zeta"] = drops.entry(50, **half) if changed else drops.entry()
            if age == 0 and hardware == "tpu":
                models = dict.fromkeys(models, drops.crashed())
            drops.put_results(folder / hardware / drops.days_ago(age), **models)
    config = write_config(
        folder / "exporter.yml",
        sources=[{"hardware": hardware, "path": hardware} for hardware in hardwares],
        owners=[{"model": "m0[12]", "owner": "vision"}, {"owner": "everyone"}],
    )
    return start_for_module.exporter(config).url


def models_listed(browser):
    script = "return [...document.querySelectorAll('#models tbody th')].map(cell => cell.innerText)"
    return browser.execute_script(script)


def test_a_point_on_a_trend_leads_to_the_past_which_leads_to_its_neighbours(browser, site):
    browser.get(site)
    assert not find_all(browser, "#past")

    find_all(browser, ".trend rect")[3].click()

    assert texts(browser, "#past b") == [f"This is the past, as of {day_of(4)}."]
    assert texts(browser, "#runs .rate") == ["20.00%", "0.00%"]
    follow(find(browser, "#models"), "bert")
    assert texts(browser, "#amd .item .title") == [builds.id_of("test_mended")]
    follow(find(browser, "#past"), "build-3")
    assert texts(browser, "#amd .item .title") == [builds.id_of("test_flaky")]
    follow(browser, "Back to the latest")
    assert texts(browser, "#amd .item .title") == [builds.id_of("test_broken")]


def test_the_date_field_leads_to_that_day(browser, site):
    browser.get(f"{site}/?hardware=amd")
    browser.execute_script("arguments[0].value = arguments[1]", find(browser, "#date [name=at]"), day_of(5))

    submit(browser, "#date button")

    assert browser.current_url == f"{site}/?hardware=amd&at={day_of(5)}"
    assert "run build-5 " in find(browser, "#runs").text


def test_the_list_of_runs_has_pages_and_leads_to_each_run(browser, site):
    browser.get(site)
    follow(browser, "Runs")
    follow(find(browser, "[aria-label=hardware]"), "amd")
    newest = texts(browser, "#runs tbody tr:first-child > *")
    assert newest[:6] == ["build-24", "amd", day_of(24), "c000024", "20.00% 1 failed, 4 passed", "complete"]

    browser.get(browser.current_url + "&per_page=10")
    follow(browser, "Last »")
    assert texts(browser, "#runs tbody th") == ["build-4", "build-3", "build-2", "build-1"]
    follow(browser, "build-3")
    assert day_of(3) in find(browser, "#past").text


def test_a_models_grid_tells_passed_from_skipped_and_not_run(browser, site):
    browser.get(site)
    follow(find(browser, "#models"), "bert")

    script = """return [...document.querySelectorAll('#amd .grid tbody tr')].map(
        row => [row.cells[0].innerText, [...row.querySelectorAll('i')].map(cell => cell.title)])"""
    words = {"P": "passed", "F": "failed", "S": "skipped", ".": "not run", "R": "passed on a retry"}
    assert browser.execute_script(script) == [
        [builds.id_of(name), [words[letter] for letter in LETTERS[name]]]
        for name in ("test_broken", "test_flaky", "test_mended")
    ]
    assert set(texts(browser, "#amd .legend span")) == set(words.values())
    assert texts(browser, "#amd .grid thead th:last-child") == [day_of(BUILDS)[5:]]
    assert len(find_all(browser, "#amd .trend a")) == BUILDS


def test_the_search_leads_to_the_story_of_a_test_that_passes_today(browser, site):
    browser.get(site)
    submit(browser, "[name=q]", "Mended")
    assert texts(browser, "#messages pre") == ["KeyError: 'TEST_MENDED'"]

    follow(find(browser, "#tests"), builds.id_of("test_mended"))

    assert f"Last failed build-6 of {day_of(6)} (c000006)" in texts(browser, "#hardware p")
    assert [len(find_all(card, ".trend a")) for card in find_all(browser, "#hardware .card")] == [BUILDS, BUILDS]
    follow(browser, "failures")
    assert texts(browser, "#results tbody tr") == [
        f"build-{build} of {day_of(build)} (c{build:06}) amd 500 ms failed KeyError: 'TEST_MENDED'"
        for build in (6, 5, 4)
    ]
    follow(find(browser, "#results"), f"build-4 of {day_of(4)}")
    assert texts(browser, "#amd .item .title") == [builds.id_of("test_mended")]


def test_any_two_runs_or_two_hardwares_can_be_compared(browser, site):
    browser.get(site)
    follow(browser, "Compare")
    assert texts(browser, "#counts") == ["Failing in both: 1"]

    submit(browser, "#sides [name=from]", day_of(4))

    assert texts(browser, "#newly_failing h3") == ["KeyError: 'TEST_BROKEN' 1 test in 1 model"]
    assert texts(browser, "#fixed tbody code") == [builds.id_of("test_mended")]
    assert texts(browser, "#slower tbody td") == ["10 s → 60 s"]
    follow(browser, "Compare with nvidia")
    follow(browser, "Failing only on amd: 1")
    assert texts(browser, "#newly_failing tbody code") == [builds.id_of("test_broken")]


def test_the_flakiest_tests_leave_out_breaks_and_lead_to_their_stories(browser, site):
    browser.get(site)
    follow(browser, "Flaky")

    assert texts(browser, "#flaky tbody td")[:3] == ["amd", "25%", "6 flakes in 24 runs 3 passed on a retry"]
    assert texts(browser, "#flaky tbody code") == [builds.id_of("test_flaky")]
    follow(browser, builds.id_of("test_flaky"))
    assert "flaky: 6 flakes in 24 runs" in texts(browser, "#hardware .tag")


def test_what_got_slower_leads_to_the_run_in_which_it_began(browser, site):
    browser.get(site)
    follow(browser, "Slower")

    assert texts(browser, "#models tbody th") == ["bert"]
    assert texts(browser, "#tests tbody td")[:4] == ["amd", "10 s", "60 s", "6.0× its usual time"]
    assert texts(browser, "#tests tbody td")[4] == f"build-19 of {day_of(19)} (c000019) 6 slow runs"
    follow(find(browser, "#tests"), "changes")
    assert texts(browser, "#slower tbody code") == [builds.id_of("test_slow")]


@pytest.mark.parametrize("typed, model", [("BERT", "bert"), ("table-transformer", "table_transformer")])
def test_a_near_miss_of_a_name_leads_to_the_model(browser, site, typed, model):
    browser.get(f"{site}/models/{typed}")

    assert (status_of(browser), browser.title) == (200, f"{model} · tcid_exporter")


def test_the_keyboard_reaches_the_content_and_the_navigation_in_order(browser, site):
    browser.get(site)
    stops = []
    for _ in range(4):
        browser.switch_to.active_element.send_keys(Keys.TAB)
        stops.append(browser.switch_to.active_element.text)

    assert stops == ["Skip to the content", "Skip to the filter", "tcid_exporter", "Overview"]
    find(browser, "[href='#filter']").send_keys(Keys.ENTER)
    ActionChains(browser).send_keys(Keys.TAB).perform()
    assert browser.switch_to.active_element.get_attribute("name") == "filter"


def test_models_are_worst_first_and_can_be_sorted_and_filtered(browser, large_site):
    browser.get(f"{large_site}/?hardware=amd")
    assert models_listed(browser)[:4] == ["zeta", "worst", "m14", "m13"], "half of zeta's tests are missing"
    assert texts(browser, "#models tbody tr:nth-child(2) .wide > b") == ["34.00%"]

    follow(find(browser, "#models"), "Model")
    assert models_listed(browser)[:2] == ["m00", "m01"]
    follow(find(browser, "#models"), "Model")
    assert models_listed(browser)[:2] == ["zeta", "worst"]
    submit(browser, "#models [name=filter]", "M5")
    assert models_listed(browser) == [f"m{number}" for number in range(59, 49, -1)]

    find(browser, "#models [name=filter]").clear()
    Select(find(browser, "#models select")).select_by_visible_text("vision")
    submit(browser, "#models button")
    assert models_listed(browser) == ["m02", "m01"]
    assert "The lists are those of vision. Show every owner's" in texts(browser, "main > p")


def test_a_crash_names_its_gpu_mode_and_a_list_that_is_cut_short_leads_to_the_rest(browser, large_site):
    browser.get(f"{large_site}/?hardware=amd")
    assert "zeta: the multi-GPU job crashed (50 tests missing)" in texts(browser, "#incidents .title")

    assert len(texts(browser, "#changes tbody th")) == 10
    find(browser, "#changes .pager a").click()
    assert "No longer failing: 30" in find(browser, "#counts").text


def test_a_long_table_keeps_its_headings_and_has_no_recoveries_above_it(browser, large_site):
    browser.get(f"{large_site}/?hardware=amd")
    assert find(browser, "#changes").location["y"] > find(browser, "#models").location["y"]

    browser.execute_script("document.querySelectorAll('#models tbody tr')[30].scrollIntoView()")

    assert browser.execute_script("return document.querySelector('#models th').getBoundingClientRect().top") == 0


def test_a_run_whose_jobs_all_crashed_says_so(browser, large_site):
    browser.get(f"{large_site}/?hardware=tpu")

    assert texts(browser, "#runs td")[0] == "no results no job ran in full"
    assert texts(browser, "h1") == ["The default branch is not known to be green"]


def test_counts_that_exceed_the_listed_tests_are_explained(browser, large_site):
    browser.get(f"{large_site}/models/worst")

    assert texts(browser, "#amd .counts") == ["34 failed, 66 passed"]
    assert "17 failing tests" in texts(browser, "#amd h3")
    assert "The counts above have 17 tests twice, for failing in both GPU modes." in texts(browser, "#amd p")


def test_four_hardwares_fit_a_phone_without_breaking_words(browser, large_site):
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", PHONE)
    browser.get(large_site)
    broken_words = browser.execute_script(
        """const broken = [];
        const texts = document.createTreeWalker(document.querySelector('#models'), NodeFilter.SHOW_TEXT);
        while (texts.nextNode()) {
          for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (range.getClientRects().length > 1) broken.push(word[0]);
          }
        }
        return broken;"""
    )
    width = browser.execute_script("return document.documentElement.scrollWidth")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    assert (broken_words, width) == ([], PHONE["width"])


def test_the_navigation_offers_the_tracked_branches_and_links_stay_on_one(browser, start, tmp_path):
    for branch, letter in (("main", "P"), ("release-1", "F"), ("pr-7", "E")):
        builds.put_build(tmp_path / "drops" / branch, 1, builds.case("test_it", letter))
    source = {"hardware": "amd", "path": "drops", "pattern": r"(?P<branch>[^/]+)/(?P<run>[^/]+)/.*"}
    config = write_config(tmp_path / "exporter.yml", sources=[source], branches=["main", "release-.*"])
    browser.get(start.exporter(config).url)

    find(browser, "#branches summary").click()
    assert texts(browser, "#branches a") == ["main", "release-1"]
    follow(browser, "release-1")
    follow(browser, "Runs")
    follow(browser, "build-1")
    follow(find(browser, "#models"), "bert")

    assert texts(browser, "#branches summary") == ["release-1"]
    follow(browser, builds.id_of("test_it"))
    assert texts(browser, "h1 small") == ["on release-1"]

    find(browser, "#branches summary").click()
    follow(browser, "main")
    assert texts(browser, "h1") == [f"{builds.id_of('test_it')} on main"]
