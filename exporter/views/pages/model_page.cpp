#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/outcomes.h"
#include "text/dates.h"
#include "text/strings.h"
#include "views/pages/notices.h"
#include "views/pages/parts.h"

namespace tcid::views {
namespace {

using analysis::FailingTest;
using history::RunView;

Html RecentRuns(const FailingTest& test) {
  Html cells;
  for (const char outcome : test.recent) {
    const auto cell = [&cells](std::string_view look, std::string_view words) {
      cells += Markup(R"(<i class="{}" title="{}"></i>)", look, words);
    };
    if (outcome == analysis::kPass) cell("passed", "did not fail");
    if (outcome == analysis::kFail) cell("failed", "failed");
    if (outcome == analysis::kMassFail) cell("error", "failed in a mass failure");
    if (outcome == analysis::kNotRun) cell("skipped", "did not run");
    if (outcome == analysis::kUnseen) cell("unseen", "the job was incomplete");
  }
  const auto failures =
      std::ranges::count_if(test.recent, [](char c) { return c == analysis::kFail || c == analysis::kMassFail; });
  return Markup(R"(<span class="strip" role="img" aria-label="failed in {} of the last {} runs">{}</span>)", failures,
                test.recent.size(), cells);
}

Html JobLink(const analysis::ModelTests& tests, GpuMode mode, std::string_view label) {
  return mode == GpuMode::kUnknown ? Html() : OutsideLink(tests.links[mode], label);
}

// One line for each GPU mode in which a test fails.
Html FailureLine(const RunView& view, const analysis::ModelTests& tests, const FailingTest& test, bool hardware_only) {
  Html tags;
  const auto tag = [&tags](std::string_view tone, std::string_view words) {
    tags += Markup(R"(<span class="tag {}">{}</span>)", tone, words);
  };
  if (test.mode != GpuMode::kUnknown) tag("dim", fmt::format("{} GPU", Name(test.mode)));
  if (test.status == Status::kError) tag("bad", "error");
  tag("dim", Name(test.cause));
  if (test.known_issue) {
    const Html link = OutsideLink(test.known_issue->link, Describe(*test.known_issue));
    tags +=
        Markup(R"(<span class="tag dim">{}</span>)", link.empty() ? Markup("{}", Describe(*test.known_issue)) : link);
  }
  if (view.stream().findings_pending) return Markup("<p>{} {}</p>", tags, JobLink(tests, test.mode, "log"));
  tag(test.state == analysis::State::kNew ? "bad" : "dim", Name(test.state));
  if (test.regressed) tag("bad", "regression");
  if (hardware_only) tag("warn", "only on " + view.stream().id.hardware);
  return Markup(R"(<p>{}{} <span class="dim">{}</span> {}</p>)", RecentRuns(test), tags, DescribeStreak(test),
                JobLink(tests, test.mode, "log"));
}

Html FailingTests(const RunView& view, std::size_t model) {
  const analysis::ModelTests& tests = view.tests()[model];
  const std::vector<bool> hardware_only = view.HardwareOnly(model);
  std::vector<const FailingTest*> newest_first = analysis::EachTestOnce(tests.failing);
  std::ranges::stable_sort(newest_first, std::greater(),
                           [](const FailingTest* it) { return std::tuple(it->regressed, it->first_bad.time); });
  Html articles;
  for (const FailingTest* each : newest_first) {
    const std::span in_modes(std::ranges::lower_bound(tests.failing, each->test, {}, &FailingTest::test),
                             std::ranges::upper_bound(tests.failing, each->test, {}, &FailingTest::test));
    Html body;
    for (auto test = in_modes.begin(); test != in_modes.end(); ++test) {
      body += FailureLine(view, tests, *test, hardware_only[&*test - tests.failing.data()]);
      const bool said_next = std::next(test) != in_modes.end() && std::next(test)->message == test->message;
      if (!said_next && !test->message.empty()) body += Markup("<pre>{}</pre>", test->message);
    }
    articles += Markup(R"(<article class="test"><h4><code>{}</code></h4>{}</article>)", each->test, body);
  }
  if (!articles.empty()) {
    articles = Markup("<h3>{}</h3>{}", text::Plural(std::ssize(newest_first), "failing test"), articles);
  }
  if (const auto errors = view.models()[model].counts.Of(Status::kError); errors > 0 && !tests.names_errors) {
    articles += Markup(R"(<p class="dim">The drop counts {} without names. Collated reports have them.</p>)",
                       text::Plural(errors, "error"));
  }
  return articles;
}

Html Particulars(const RunView& view, std::size_t index) {
  const analysis::ModelFindings& model = view.models()[index];
  const analysis::ModelTests& tests = view.tests()[index];
  Html facts = Markup("failure rate <b>{}</b>", FormatRate(model.counts));
  if (model.seconds) facts += Markup(" · took {}", text::FormatDuration(Duration(std::llround(*model.seconds * 1000))));
  for (const GpuMode mode : kGpuModes) {
    if (const Html link = JobLink(tests, mode, fmt::format("{}-GPU job", Name(mode))); !link.empty()) {
      facts += Markup(" · {}", link);
    }
  }
  if (const Html link = OutsideLink(view.summary().job_url, "job"); !link.empty()) facts += Markup(" · {}", link);
  Html skips;
  for (const SkipReason reason : kSkipReasons) {
    const int count = model.skips ? model.skips->at(static_cast<std::size_t>(reason)) : 0;
    if (count > 0) skips += Markup("{}{} {}", skips.empty() ? " · skipped for: " : ", ", Name(reason), count);
  }
  return Markup("<p>{}{}</p>", facts, skips);
}

Html Resolutions(const RunView& view, std::size_t model) {
  Html sections;
  Html items;
  Html not_run;
  for (const auto& [test, resolution] : view.NoLongerFailing(model)) {
    const bool is_known = resolution != analysis::Resolution::kUnknown;
    (resolution == analysis::Resolution::kNotRun ? not_run : items) +=
        Markup(R"(<li><code>{}</code> <span class="dim">{}</span></li>)", test, is_known ? Describe(resolution) : "");
  }
  if (!items.empty()) sections += Markup("<h3>No longer failing</h3><ul>{}</ul>", items);
  if (!not_run.empty())
    sections += Markup(R"(<h3 class="warn">Were failing, and no longer run</h3><ul>{}</ul>)", not_run);
  const std::vector<std::string> never_run = view.NeverRun(model);
  if (never_run.empty()) return sections;
  items = {};
  for (const std::string& test : never_run) items += Markup("<li><code>{}</code></li>", test);
  return sections += Markup("<details><summary>{} that no hardware runs</summary><ul>{}</ul></details>",
                            text::Plural(std::ssize(never_run), "test"), items);
}

Html LatestResults(const RunView& view, std::size_t index) {
  const analysis::ModelFindings& model = view.models()[index];
  Html tags = IncompleteTag(view.Completeness(index));
  if (model.skip_jump_tests > 0) {
    tags +=
        Markup(R"(<span class="tag warn">{} turned into skips</span>)", text::Plural(model.skip_jump_tests, "test"));
  }
  if (model.known_issue) tags += Markup(R"(<span class="tag dim">known issue</span>)");
  return Markup("{}{}{}{}{}", StatusBar(model.counts), tags, Particulars(view, index), FailingTests(view, index),
                Resolutions(view, index));
}

// Empty if neither the latest run nor one that is arriving has the model.
Html HardwareSection(const PageRequest& request, const RunView& view, std::string_view model) {
  const RunView* arriving = view.ArrivingAfter();
  const auto index = view.FindModel(model);
  if (!index && (arriving == nullptr || !arriving->FindModel(model))) return {};
  Html results = index ? LatestResults(view, *index) : Html();
  if (index && arriving != nullptr) {
    results = Markup(R"(<h3>Before it, in {}</h3><div class="earlier">{}</div>)", RunLine(view, request.now), results);
  }
  return Markup(R"(<section class="card" id="{0}"><h2>{0}<small>{1}</small></h2>{2}{3}{4}</section>)",
                view.stream().id.hardware, RunLine(arriving == nullptr ? view : *arriving, request.now),
                RunDoubts(view, request.now), ArrivingFailures(request, view, SIZE_MAX, model), results);
}

}  // namespace

Page ModelPage(const PageRequest& request, std::string_view model) {
  const history::LatestRuns latest(request.timeline);
  const std::string asked = Parameter(request, "suite");
  for (const SuiteSummary& suite : BySuite(latest)) {
    if (!asked.empty() && suite.suite != asked) continue;
    Html sections;
    for (const RunView* view : suite.runs) sections += HardwareSection(request, *view, model);
    if (sections.empty()) continue;
    return WholePage(request, model,
                     Markup(R"({}<h1>{}<small>in <a href="{}">{}</a></small></h1>{})", Notices(request, latest), model,
                            HomeUrl(request, suite.suite), suite.suite, sections));
  }
  return WholePage(
      request, "Not found",
      Markup(
          R"(<h1>Not found</h1><p>The latest runs have no model called <code>{}</code>. <a href="{}&amp;all=1">See all models.</a></p>)",
          model, HomeUrl(request, asked)),
      404);
}

}  // namespace tcid::views
