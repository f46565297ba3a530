#include "views/parts.h"

#include <fmt/core.h>

#include <set>

#include "analysis/classify.h"
#include "history/verdict_text.h"
#include "text/dates.h"
#include "text/strings.h"
#include "views/wording.h"

namespace tcid::views {
namespace {

// The age of the run itself, and not of its files, which may have been imported a minute ago.
std::string DescribeAge(const history::PastRun& run, Time now) {
  const auto ago = [now](Time time) {
    const Duration age = std::chrono::floor<std::chrono::minutes>(now - time);
    if (age >= 2 * kDay) return text::Plural(age / kDay, "day") + " ago";
    return age <= Duration(0) ? "just now" : text::FormatDuration(age) + " ago";
  };
  return run.arrived_at - run.time > 2 * kDay ? "ran " + ago(run.time) : "arrived " + ago(run.arrived_at);
}

}  // namespace

config::Repository RepositoryOf(const Asked& asked) {
  std::set<std::string> urls;
  for (const history::Stream* stream : asked.selection.streams)
    urls.insert(asked.timeline.config->RepositoryOf(stream->source).url);
  return urls.size() == 1 ? config::Repository{*urls.begin()} : asked.timeline.config->repository;
}

Text CommitText(const Asked& asked, const std::string& commit) {
  return Code(ShortCommit(commit)).To(RepositoryOf(asked).CommitUrl(commit));
}

Text RunText(const Asked& asked, const RunMark& run, const StreamId& stream, std::string_view model) {
  const std::string when = history::LastingWhenOf(run);
  const std::string url = model.empty() ? asked.Url("/", {{"at", when}}) : asked.ModelUrl(stream, model, when);
  return Text(DescribeRun(run)).To(url) + (run.commit.empty() ? Text() : " (" + CommitText(asked, run.commit) + ")");
}

Text RunLine(const Asked& asked, const history::RunView& view) {
  const analysis::RunSummary& run = view.summary();
  const bool id_is_date = run.id.starts_with(text::FormatDate(run.time));
  const Text commit = CommitText(asked, run.Info("commit"));
  return Text(NameOfRun(run.id)).To(run.job_url) + (id_is_date ? "" : " of " + DescribeTime(run.time)) +
         (commit.empty() ? Text() : " at " + commit) + ", " + DescribeAge(view.run(), asked.now);
}

Text RunSteps(const Asked& asked, const history::RunView& view) {
  const history::RunInStream run = asked.selection.InWholeStream(view);
  const auto link_to = [&](std::string_view label, std::size_t position) {
    if (position >= run.stream->runs.size()) return Text();
    return Link(label, asked.UrlWith({{"at", history::LastingWhenOf({run.stream, position})}}));
  };
  return Joined({link_to("‹ Earlier run", run.position - 1), link_to("Later run ›", run.position + 1),
                 Link("What changed", asked.ChangesUrl(run))},
                " · ");
}

Text TestText(const Asked& asked, const std::string& test) {
  constexpr std::size_t kLongestShown = 400;
  return Code(text::Abridge(test, kLongestShown)).To(asked.TestUrl(test));
}

std::string ExceptionOf(const std::string& message) {
  const std::string_view exception = analysis::FinalException(message);
  return text::Abridge(exception.empty() ? text::Trim(message) : exception, 200);
}

Text VerdictTags(const Verdict& verdict) {
  if (verdict.commit.empty()) return Tag(history::Describe(verdict));
  const std::string pull_request =
      verdict.pull_request == 0 ? "" : fmt::format("pull request #{}", verdict.pull_request);
  return Joined(
      {Tag("culprit: commit " + history::ShortCommit(verdict), Tone::kWarning).To(history::CommitUrl(verdict)),
       Tag(pull_request, Tone::kWarning).To(history::PullRequestUrl(verdict))});
}

Text RerunTags(Reruns reruns) {
  return Joined({Tag(reruns.failed > 0 ? "confirmed by " + Count(reruns.failed, "re-run") : "", Tone::kBad),
                 Tag(reruns.passes_alone ? "passes alone" : "", Tone::kWarning)});
}

Text OutcomeTag(const TestResult& result) {
  Tone tone = result.outcome == Outcome::kPassed ? Tone::kGood : Tone::kDim;
  if (result.flaky || result.outcome == Outcome::kNoResult) tone = Tone::kWarning;
  return Tag(Describe(result), IsFailing(result.outcome) ? Tone::kBad : tone);
}

Strip::Square SquareOf(const TestResult& result) {
  const bool passed_on_retry = result.flaky && result.outcome == Outcome::kPassed;
  return {passed_on_retry ? "retried" : Name(result.outcome), std::string(Describe(result))};
}

Text Legend(std::span<const TestResult> results) {
  std::set<std::pair<Outcome, bool>> kinds;
  for (const TestResult& it : results) kinds.emplace(it.outcome, it.flaky && it.outcome == Outcome::kPassed);
  Strip legend{.layout = Strip::Layout::kLegend};
  for (const auto& [outcome, retried] : kinds)
    legend.squares.push_back(SquareOf({.outcome = outcome, .flaky = retried}));
  return Picture(std::move(legend));
}

void WarnIfPending(const Asked& asked, Section& section) {
  if (asked.selection.IsPending()) section.Warn(kPendingMeans);
}

}  // namespace tcid::views
