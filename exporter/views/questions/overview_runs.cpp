#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "history/weekly/trends.h"
#include "text/dates.h"
#include "text/lists.h"
#include "views/parts.h"
#include "views/questions/overview.h"
#include "views/wording.h"

namespace tcid::views {
namespace {

using analysis::Scope;
using history::RunView;

// The first of the runs in a row in which some test has failed. A run in which none ran does not end them.
struct RedSince {
  Time time = Time::max();
  bool or_earlier = false;

  std::string Words(std::string (*format)(Time)) const {
    return fmt::format("since {}{}", format(time), or_earlier ? " or earlier" : "");
  }
};

RedSince RedSinceOf(const history::Stream& stream) {
  constexpr std::size_t kMostRunsRead = 1000;
  RedSince red;
  for (std::size_t age = 1; age <= std::min(stream.runs.size(), kMostRunsRead); ++age) {
    const analysis::RunSummary& run = *stream.runs[stream.runs.size() - age].summary;
    const analysis::ScopeFindings& all = run[Scope::kAll];
    if (history::TurnsRed(all)) red.time = run.time;
    if (history::EndsRed(all)) return red;
  }
  return {red.time, true};
}

// Empty if the run is whole, the newest and on time.
std::string WhyNotWhole(const RunView& view, Time now, const std::string& word_for_model) {
  if (HasNewerRun(view) || view.IsArriving())
    return view.stream().arriving.empty() ? "a newer run is unreadable" : "still arriving";
  if (history::IsOverdue(view, now)) return "next run overdue";
  const analysis::ScopeFindings& all = view.summary()[Scope::kAll];
  if (const int incomplete = view.IncompleteModels(Scope::kAll); incomplete > 0) {
    return fmt::format("{} of {} incomplete", incomplete, Count(all.models, word_for_model));
  }
  if (all.counts.Ran() == 0) return "no test ran";
  if (!view.summary().gaps.empty() || all.is_partial) return "incomplete";
  return view.stream().findings_pending ? "still importing" : "";
}

// "+0.31 points against a baseline of 1.20%", or why there is nothing to compare.
std::string DescribeChange(const RunView& view, const std::string& word_for_model) {
  if (view.stream().findings_pending) return "earlier runs are still being imported";
  const analysis::ScopeFindings& important = view.summary()[Scope::kImportant];
  if (!important.comparison) {
    const auto is_complete = [&view](const analysis::ModelFindings& it) {
      return view.summary().Covers(Scope::kImportant, it) && it.incomplete == analysis::Incomplete::kNo;
    };
    if (important.models > 0 && std::ranges::none_of(view.models(), is_complete)) return "no job ran in full";
    return important.counts.Ran() == 0 ? "no test ran" : "no baseline yet";
  }
  // The figures are rounded first, so that they add up as they are shown.
  const auto percent = [](double ratio) { return std::round(ratio * 10'000) / 100; };
  const double baseline = percent(important.comparison->baseline);
  const double compared = percent(important.comparison->baseline + important.comparison->change);
  std::string words = fmt::format("{:+.2f} points against a baseline of {:.2f}%", compared - baseline, baseline);
  // New and incomplete models and known issues count in the rate, but not in the comparison.
  if (compared == percent(FailureRatio(important.counts).value_or(0))) return words;
  return fmt::format("{}, in the {}s that can be compared ({:.2f}%)", words, word_for_model, compared);
}

// On a page of the past it goes on after the run that is shown, so that what followed can be seen.
Trend RateTrend(const Asked& asked, history::RunInStream shown) {
  const history::RunList& runs = shown.stream->runs;
  const std::size_t end = std::min(runs.size(), std::max(shown.position + 1 + kTrendRuns / 4, kTrendRuns));
  Trend trend;
  Counts worst;
  std::vector<double> rates;
  for (std::size_t position = end - std::min(end, kTrendRuns); position < end; ++position) {
    const analysis::RunSummary& run = *runs[position].summary;
    const analysis::ScopeFindings& important = run[Scope::kImportant];
    const std::optional<double> rate = important.is_partial ? std::nullopt : FailureRatio(important.counts);
    if (rate > FailureRatio(worst)) worst = important.counts;
    rates.push_back(rate.value_or(0));
    const std::string label = fmt::format("{}: {}{}{}", DescribeRun(run.Mark()), FormatRate(important.counts),
                                          AndMissing(important.missing_tests), important.jump > 0 ? ", a jump" : "");
    trend.points.push_back({run.time, rate, label,
                            asked.UrlWith({{"at", history::LastingWhenOf({shown.stream, position})}}),
                            important.jump > 0, position == shown.position});
  }
  // The few runs of an outage are drawn at the top edge, or they would flatten everything else.
  std::ranges::sort(rates);
  trend.top = std::min(rates.back(), std::max(2 * rates[(rates.size() - 1) * 9 / 10], 0.01));
  trend.caption = "highest " + FormatRate(worst);
  return trend;
}

std::vector<Text> RunRow(const Asked& asked, const RunView& view, const std::string& word_for_model) {
  const analysis::ScopeFindings& important = view.summary()[Scope::kImportant];
  const std::string rate = FormatRate(important.counts);
  const std::string_view word = WordInPlaceOfRate(view);
  Text headline = Large(word.empty() ? rate : word, word.empty() ? Tone::kPlain : Tone::kWarning);
  if (!word.empty() && important.counts.Ran() > 0) {
    headline += HasNewerRun(view) ? fmt::format(" (last: {})", rate)
                                  : fmt::format(" ({}{})", rate, AndMissing(important.missing_tests));
  }
  const Text change = (important.jump > 0 ? "a jump: " : "") + DescribeChange(view, word_for_model);
  const analysis::ScopeFindings& all = view.summary()[Scope::kAll];
  const std::string doubt = WhyNotWhole(view, asked.selection.now, word_for_model);
  const bool names_suite = asked.selection.Names(&StreamId::suite).size() > 1;
  const Text tags = Joined(
      {Tag(all.counts.Failing() > 0 ? "red " + RedSinceOf(view.stream()).Words(text::FormatDate) : "", Tone::kBad),
       doubt.empty() ? Tag(Count(all.models, word_for_model) + " complete", Tone::kGood) : Tag(doubt, Tone::kWarning)});
  return {Joined({Strong(view.stream().id.hardware), Dim(names_suite ? view.stream().id.suite : ""),
                  Dim(view.summary().Info("gpu_name"))}),
          Lines({headline, Text(change).In(important.jump > 0 ? Tone::kBad : Tone::kDim)}),
          Lines({tags, HasNewerRun(view) ? Text() : Picture(Bar{important.counts, important.missing_tests})}),
          Lines({Dim(RunLine(asked, view)), RunSteps(asked, view)}),
          Picture(RateTrend(asked, asked.selection.InWholeStream(view)))};
}

}  // namespace

Document Headline(const Asked& asked, const std::string& word_for_model) {
  const Selection& selection = asked.selection;
  RedSince red;
  std::int64_t failing = 0;
  std::set<std::string> failing_on;
  std::set<std::string> not_whole;
  for (const RunView* view : selection.runs) {
    const std::string& hardware = view->stream().id.hardware;
    if (!WhyNotWhole(*view, selection.now, word_for_model).empty()) not_whole.insert(PlaceOf(asked, view->stream().id));
    const RunView& newest = view->ArrivingAfter() == nullptr ? *view : *view->ArrivingAfter();
    const std::int64_t own =
        std::max(view->summary()[Scope::kAll].counts.Failing(), newest.summary()[Scope::kAll].counts.Failing());
    if (own == 0) continue;
    if (selection.IsQuiet(*view)) {
      not_whole.insert(PlaceOf(asked, view->stream().id));
      continue;
    }
    failing += own;
    failing_on.insert(hardware);
    const bool was_red = view->summary()[Scope::kAll].counts.Failing() > 0;
    const RedSince since = was_red ? RedSinceOf(view->stream()) : RedSince{newest.run().time};
    if (since.time < red.time) red = since;
  }
  for (const history::DueRun& run : history::DueRuns(*selection.latest)) {
    if (run.stream.suite.empty() && selection.Covers(run.stream)) not_whole.insert(run.stream.hardware);
  }
  for (const ingest::SourceStatus& source : asked.status.sources) {
    if (source.up == false && !selection.past) not_whole.insert(source.name);
  }
  const std::string branch = NameOfBranch(asked, selection.wanted.branch);
  const std::string subject = branch.starts_with("the ") ? Capitalized(branch) : branch;
  Document document{Strong(subject + " is green", Tone::kGood)};
  if (!not_whole.empty()) document.title = Strong(subject + " is not known to be green", Tone::kWarning);
  if (failing > 0) document = {Strong(subject + " is red", Tone::kBad), red.Words(DescribeTime)};
  document.Say(Joined(
      {failing == 0 ? "No test has failed."
                    : fmt::format("{} on {}.", Count(failing, "failure"), text::JoinWithAnd(failing_on)),
       not_whole.empty() ? Text(selection.runs.size() == 1 ? "The run arrived whole." : "Every run arrived whole.")
                         : Text(fmt::format("Results are missing or late on {}.", text::JoinWithAnd(not_whole)))
                               .In(Tone::kWarning)}));
  return document;
}

Section RunsSection(const Asked& asked, const std::string& word_for_model) {
  using Width = Column::Width;
  const Selection& selection = asked.selection;
  const bool has_important = std::ranges::any_of(selection.runs, [](const RunView* it) {
    return it->summary()[Scope::kImportant].models < it->summary()[Scope::kAll].models;
  });
  Section section{.id = "runs"};
  const std::string rate =
      has_important ? fmt::format("Failure rate of the important {}s", word_for_model) : "Failure rate";
  Table& table = section.Add(Table{
      {{"Hardware", Width::kLong}, {rate}, {"Tests", Width::kWide}, {"Run"}, {"Trend", Width::kWide}}, {}, "latest"});
  for (const RunView* view : selection.runs) table.rows.push_back(RunRow(asked, *view, word_for_model));
  for (const history::DueRun& run : history::DueRuns(*selection.latest)) {
    if (!run.stream.suite.empty() || !selection.Covers(run.stream)) continue;
    const bool is_overdue = run.IsOverdue(selection.now);
    const Text due = fmt::format("the first run {} due at {}", is_overdue ? "was" : "is", DescribeTime(run.due));
    table.rows.push_back({Strong(run.stream.hardware),
                          Large("no run yet", Tone::kWarning),
                          {},
                          Text(due).In(is_overdue ? Tone::kBad : Tone::kDim),
                          {}});
  }
  for (const RunView* view : selection.runs) ShowDoubts(asked, *view, "", section);
  return section;
}

}  // namespace tcid::views
