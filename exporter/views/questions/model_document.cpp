#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "history/alert_text.h"
#include "text/dates.h"
#include "text/percent.h"
#include "views/parts.h"
#include "views/questions/model.h"
#include "views/wording.h"

namespace tcid::views {
namespace {

using analysis::FailingTest;
using history::RunView;

// An incomplete job leaves a gap, since its rate is not that of the whole model.
Trend ModelTrend(const Asked& asked, const std::string& model, const ModelHistory& past) {
  Trend trend;
  Counts worst;
  for (const auto& [place, findings] : past.runs) {
    Trend::Point point{.time = place.run().time,
                       .url = asked.ModelUrl(place.stream->id, model, history::LastingWhenOf(place)),
                       .is_current = &place == &past.runs.back().place};
    std::string words = "not run";
    if (findings && findings->incomplete != analysis::Incomplete::kNo) {
      words = history::Explain(findings->incomplete);
    } else if (findings) {
      point.value = FailureRatio(findings->counts);
      words =
          fmt::format("{}, {} of {}", FormatRate(findings->counts), findings->counts.Failing(), findings->counts.Ran());
      if (point.value > FailureRatio(worst)) worst = findings->counts;
    }
    point.label = fmt::format("{}: {}", DescribeRun(place.run().summary->Mark()), words);
    trend.points.push_back(std::move(point));
  }
  trend.caption = fmt::format("{} runs, highest {}", trend.points.size(), FormatRate(worst));
  return trend;
}

std::string DescribeSkips(const analysis::ModelFindings& model) {
  std::vector<std::string> reasons;
  for (const SkipReason reason : kSkipReasons) {
    const int count = model.skips ? model.skips->at(static_cast<std::size_t>(reason)) : 0;
    if (count > 0) reasons.push_back(fmt::format("{} {}", Name(reason), count));
  }
  if (const auto rest = model.SkipsWithoutReason(); rest > 0) reasons.push_back(fmt::format("unknown {}", rest));
  return reasons.empty() ? "" : fmt::format("skipped for: {}", fmt::join(reasons, ", "));
}

void ShowResult(const RunView& view, std::size_t index, Section& section) {
  const analysis::ModelFindings& model = view.models()[index];
  section.Say(model.counts.Ran() == 0 ? Large("no results", Tone::kWarning)
                                      : Large(FormatRate(model.counts)) + Dim(" failing"));
  section.Say(Picture(Bar{model.counts, model.missing_tests}));
  const bool is_complete = view.Completeness(index) == analysis::Incomplete::kNo;
  std::vector<Text> tags{
      Tag(is_complete ? "" : "incomplete: " + history::ExplainIncomplete(view, index), Tone::kWarning),
      Tag(model.skip_jump_tests == 0 ? "" : Count(model.skip_jump_tests, "test") + " turned into skips",
          Tone::kWarning),
      Tag(model.known_issue ? "known issue" : "")};
  for (const std::string& owner : history::OwnersOf(view, index)) tags.push_back(Tag("owner: " + owner));
  section.Say(Joined(std::move(tags)));
  const PerMode<std::string>& jobs = view.tests()[index].links;
  section.Say(
      Dim(Joined({model.seconds ? "took " + FormatSeconds(model.seconds) : "", Link("job", view.summary().job_url),
                  Link("single-GPU job", jobs.single), Link("multi-GPU job", jobs.multi), DescribeSkips(model)},
                 " · ")));
}

Text StreakText(const Asked& asked, const FailingTest& test) {
  const std::string date = text::FormatDate(test.first_bad->time);
  const Text bad = CommitText(asked, test.first_bad->commit);
  if (test.new_test) return Joined({"a new test, failing since " + date, bad}, " at ");
  if (!test.last_good) return Joined({fmt::format("since {} or earlier", date), bad}, ", already at ");
  const Text good = CommitText(asked, test.last_good->commit);
  if (!good.empty() && !bad.empty()) {
    const std::string range = RepositoryOf(asked).RangeUrl(test.last_good->commit, test.first_bad->commit);
    return Joined({"since " + date, "last good " + good, "first bad " + bad, Link("the commits between", range)}, ", ");
  }
  return Joined({"since " + date, bad}, " at ") + ", last good on " + text::FormatDate(test.last_good->time);
}

// There is one for each GPU mode in which a test fails.
Text FailureLine(const Asked& asked, const RunView& view, std::size_t model, const FailingTest& test,
                 bool is_hardware_only) {
  std::vector<Text> parts{Tag(test.mode == GpuMode::kUnknown ? "" : fmt::format("{} GPU", Name(test.mode))),
                          Tag(test.status == Status::kError ? "error" : "", Tone::kBad), Tag(Name(test.cause))};
  if (test.known_issue)
    parts.push_back(Joined({Tag(Describe(*test.known_issue)), Link("issue", test.known_issue->link)}));
  if (!view.stream().findings_pending) {
    const analysis::State state = view.StateOf(model, test);
    parts.insert(parts.end(), {Tag(Name(state), state == analysis::State::kNew ? Tone::kBad : Tone::kDim),
                               Tag(test.regressed ? "regression" : "", Tone::kBad),
                               Tag(is_hardware_only ? "only on " + view.stream().id.hardware : "", Tone::kWarning),
                               RerunTags(RerunsOf(test)), test.verdict ? VerdictTags(*test.verdict) : Text(),
                               Dim(StreakText(asked, test))});
  }
  parts.push_back(Link("log", test.mode == GpuMode::kUnknown ? "" : view.tests()[model].links[test.mode]));
  return Joined(std::move(parts));
}

// Why the counts above the list are larger than the list. Empty if they are not.
Text ExplainCounts(const Counts& counts, const analysis::ModelTests& tests, std::size_t listed) {
  const std::size_t in_both = tests.failing.size() - listed;
  const std::int64_t errors = tests.names_errors ? 0 : counts.Of(Status::kError);
  const std::int64_t others = counts.Failing() - errors - std::ssize(tests.failing);
  return Dim(Joined(
      {in_both == 0
           ? ""
           : fmt::format("The counts above have {} twice, for failing in both GPU modes.", Count(in_both, "test")),
       errors == 0
           ? ""
           : fmt::format("The drop counts {} without names. Collated reports have them.", Count(errors, "error")),
       others <= 0 ? ""
                   : fmt::format("The drop counts {} that it does not name apart.", Count(others, "more failure"))}));
}

void ShowFailingTests(const Asked& asked, const ModelHistory& past, std::size_t model, const std::string& anchor,
                      Section& card) {
  const RunView& view = *past.view;
  const analysis::ModelTests& tests = view.tests()[model];
  const std::vector<bool> hardware_only = view.HardwareOnly(model);
  Section& section = card.Add(Section{Count(past.failing.total, "failing test")});
  section.Say(ExplainCounts(view.models()[model].counts, tests, past.failing.total));
  for (const auto& [id, results] : past.failing.items) {
    Strip strip;
    for (const TestResult& result : results) strip.squares.push_back(SquareOf(result));
    Item* item = nullptr;
    const auto first = std::ranges::lower_bound(tests.failing, id, {}, &FailingTest::test);
    for (const FailingTest& test :
         std::span(first, std::ranges::upper_bound(tests.failing, id, {}, &FailingTest::test))) {
      // A message that two modes share stands once, below both.
      const std::string message = test.message.Text();
      if (item == nullptr || item->quotation != message)
        item = &section.Add(Item{Joined({TestText(asked, id), Picture(strip)}), {}, message});
      item->remarks.push_back(FailureLine(asked, view, model, test, hardware_only[&test - tests.failing.data()]));
    }
  }
  section.Add(asked.Pager(past.failing.total, anchor));
}

void ShowTestList(const Asked& asked, Section section, std::vector<std::pair<std::string, Text>> tests,
                  const std::string& anchor, Section& card) {
  const auto listed = Paging(asked.paging).Cut(std::move(tests));
  section.note = Count(listed.total, "test");
  Table& table = section.Add(Table{{{"", Column::Width::kLong}, {"", Column::Width::kNumber}}});
  for (const auto& [test, remark] : listed.items) table.rows.push_back({TestText(asked, test), remark});
  section.Add(asked.Pager(listed.total, anchor));
  card.Add(std::move(section));
}

Section GridOf(const Asked& asked, const ModelHistory& past, const std::string& anchor) {
  const std::span runs = std::span(past.runs).last(std::min(past.runs.size(), kGridRuns));
  Section section{.title = "Tests that failed in the last " + Count(runs.size(), "run"), .only_on_page = true};
  Table& table = section.Add(Table{{{}}, {}, "grid"});
  std::string day_before;
  for (const ModelInRun& entry : runs) {
    const std::string time = text::FormatTime(entry.place.run().time);
    const std::string day = time.substr(5, 5);  // 03-01
    table.columns.push_back({std::exchange(day_before, day) == day ? time.substr(11, 5) : day});
  }
  std::vector<TestResult> drawn;
  for (const auto& [test, results] : past.grid.items) {
    std::vector<Text>& cells = table.rows.emplace_back(std::vector{TestText(asked, test)});
    for (const TestResult& result : results) cells.push_back(Picture(Strip{{SquareOf(result)}}));
    cells.resize(table.columns.size());
    drawn.insert(drawn.end(), results.begin(), results.end());
  }
  section.note = fmt::format("{}, the latest failure first ", past.grid.total) + Legend(drawn);
  section.Add(asked.Pager(past.grid.total, anchor));
  return section;
}

Section HardwareCard(const Asked& asked, const std::string& model, const ModelHistory& past) {
  const RunView& view = *past.view;
  const RunView* arriving = view.ArrivingAfter();
  Section card{PlaceOf(asked, view.stream().id), RunLine(asked, arriving == nullptr ? view : *arriving),
               AnchorOf(asked.selection, view.stream().id), Section::Layout::kCard};
  const std::string anchor = "#" + text::PercentEncoded(card.id);
  ShowDoubts(asked, view, model, card);
  if (arriving != nullptr) card.Say(Strong("Before it, in ") + RunLine(asked, view));
  Section& halves = card.Add(Section{.layout = Section::Layout::kSideBySide});
  Section& result = halves.Add(Section());
  halves.Add(Section{.only_on_page = true}).Say(Picture(ModelTrend(asked, model, past)) + RunSteps(asked, view));
  const auto index = view.FindModel(model);
  if (index) {
    ShowResult(view, *index, result);
    ShowFailingTests(asked, past, *index, anchor, card);
    std::vector<std::pair<std::string, Text>> tests;
    for (const auto& [test, resolution] : view.NoLongerFailing(*index)) {
      tests.emplace_back(
          test, Tag(Describe(resolution), resolution == analysis::Resolution::kNotRun ? Tone::kWarning : Tone::kGood));
    }
    ShowTestList(asked, {"Failed in the run before"}, std::move(tests), anchor, card);
  } else {
    result.Say(Dim("This run does not have it."));
  }
  card.Add(GridOf(asked, past, anchor));
  std::vector<std::pair<std::string, Text>> never_run;
  for (const ShownId test : index ? view.NeverRun(*index) : std::vector<ShownId>())
    never_run.emplace_back(asked.timeline.texts().Get(test), Text());
  std::ranges::sort(never_run, {}, &std::pair<std::string, Text>::first);
  ShowTestList(asked, {.title = "Skipped on every hardware", .only_on_page = true}, std::move(never_run), anchor, card);
  return card;
}

}  // namespace

Document ShowModel(const Asked& asked, const ModelAnswer& answer) {
  const std::string& model = answer.summary.narrowing.model;
  Document document{model};
  std::vector<Text> jumps;
  for (const ModelHistory& past : answer.histories) {
    const StreamId& stream = past.view->stream().id;
    const auto& findings = past.runs.back().findings;
    const std::string rate = findings ? FormatRate(findings->counts) + AndMissing(findings->missing_tests) : "not run";
    jumps.push_back(
        Link(PlaceOf(asked, stream) + ": " + rate, "#" + text::PercentEncoded(AnchorOf(asked.selection, stream))));
  }
  if (jumps.size() > 1) document.Say(Joined(std::move(jumps), " · "));
  const std::string word_for_model = WordForModel(asked);
  Section& incidents = document.Add(Section{.id = "incidents", .layout = Section::Layout::kCard});
  for (const ListedIncident& incident : answer.summary.incidents.items)
    incidents.Add(IncidentItem(asked, incident, word_for_model));
  incidents.Add(asked.Pager(answer.summary.incidents.total));
  for (const ModelHistory& past : answer.histories) document.Add(HardwareCard(asked, model, past));
  return document;
}

}  // namespace tcid::views
