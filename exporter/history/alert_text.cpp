#include "history/alert_text.h"

#include <fmt/format.h>

#include "analysis/signature.h"
#include "history/verdict_text.h"
#include "results/limits.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::history {
namespace {

// "test_a, test_b, test_c and 2 more"
std::string FirstTests(const analysis::Break& broken) {
  constexpr std::size_t kNamedTests = 3;
  constexpr std::size_t kLongestId = 200;
  std::vector<std::string> names;
  for (const std::string& test : broken.tests) {
    if (names.size() < kNamedTests) names.push_back(text::Abridge(test, kLongestId));
  }
  if (names.empty()) return "errors that the files count but do not name";
  const std::int64_t more = broken.size() - std::ssize(names);
  return fmt::format("{}{}", fmt::join(names, ", "), more > 0 ? fmt::format(" and {} more", more) : "");
}

std::string RunAndCommit(const RunMark& run) {
  const std::string id = text::Abridge(run.id, kMaxLabelBytes);
  return run.commit.empty() ? id : fmt::format("{}, commit {}", id, text::Abridge(run.commit, kMaxLabelBytes));
}

std::string DescribeReruns(const analysis::Break& broken) {
  if (broken.failed_reruns > 0)
    return fmt::format(" It was confirmed: it failed again in {}.", text::Plural(broken.failed_reruns, "re-run"));
  return broken.passes_alone ? " It fails in its suite run after run, and passes alone." : "";
}

// `bisect` takes one test of an incident, which may have many alerts.
std::string DescribeBisections(const Alert& alert) {
  constexpr std::size_t kLongestId = 200;
  const std::optional<IncidentVerdict>& other = alert.incident_verdict;
  if (!alert.verdicts.empty() || !other) return DescribeVerdicts(alert.verdicts);
  const std::string words = DescribeVerdicts(std::array<Verdict, 1>{*other});
  if (words.empty()) return "";
  return fmt::format(" The same incident has {}.{}", text::Abridge(other->test, kLongestId), words);
}

std::string DescribeRegression(const Alert& alert, const config::Alerting& settings) {
  const analysis::Break& broken = *alert.broken;
  std::string words = fmt::format(
      "{} of {} {} on {}: {}.", text::Plural(broken.size(), alert.is_flaky ? "flaky test" : "test"), alert.model,
      alert.is_flaky ? "kept failing" : "began to fail", alert.stream.hardware, FirstTests(broken));
  const std::string_view exception =
      settings.messages ? std::string_view(broken.exception) : analysis::ExceptionType(broken.exception);
  if (!exception.empty()) words += fmt::format(" Exception: {}{}", exception, exception.ends_with('.') ? "" : ".");
  if (alert.is_flaky)
    return words + fmt::format(" {} failures in a row may be chance, so no commit is blamed.", broken.failures);
  words += DescribeReruns(broken);
  const CommitRange& range = alert.range.value();
  const std::string place = range.stream == alert.stream ? "" : " on " + range.stream.Describe();
  words += fmt::format(" First bad run{}: {}. Last good run: {}.", place, RunAndCommit(range.first_bad),
                       RunAndCommit(range.last_good));
  if (!alert.range_url.empty()) words += " Changes: " + alert.range_url;
  return words + DescribeBisections(alert);
}

}  // namespace

std::string_view Explain(analysis::Incomplete reason) {
  constexpr std::array kExplanations{"complete",
                                     "the job crashed",
                                     "the job is missing",
                                     "the job ran no test",
                                     "its entry in the drop is malformed",
                                     "fewer tests than in its own past runs",
                                     "fewer tests than on other hardware",
                                     "a shard of the run is missing",
                                     "a file of the run could not be read"};
  return kExplanations.at(static_cast<std::size_t>(reason));
}

std::string ExplainIncomplete(const RunView& view, std::size_t model) {
  const analysis::Incomplete reason = view.Completeness(model);
  if (reason != analysis::Incomplete::kCrashed) return std::string(Explain(reason));
  const PerMode<Counts>& counts = view.models()[model].by_mode;
  // A mode that crashed has no counts. Detailed reports give each mode's passes, and the results file its failures.
  for (const Status known : {Status::kPassed, Status::kFailed}) {
    if (counts.single[known].has_value() == counts.multi[known].has_value()) continue;
    return fmt::format("the {}-GPU job crashed", Name(counts.single[known] ? GpuMode::kMulti : GpuMode::kSingle));
  }
  return std::string(Explain(reason));
}

std::string DescribeMissingTests(const analysis::ScopeFindings& run) {
  return fmt::format("{} of the usual {} {} missing", run.missing_tests,
                     text::Plural(run.missing_tests + run.counts.Total(), "test"),
                     run.missing_tests == 1 ? "is" : "are");
}

std::string Describe(const Alert& alert, const config::Alerting& settings) {
  const std::string subject = alert.model.empty() ? "the suite " + alert.stream.suite : alert.model;
  std::string words;
  if (alert.broken) {
    words = DescribeRegression(alert, settings);
  } else if (alert.name == kIncompleteAlert) {
    words = fmt::format("The counts of {} on {} cannot be trusted: {}.", subject, alert.stream.hardware, alert.summary);
  } else {
    words = fmt::format("In {} on {}, {}.", subject, alert.stream.hardware, alert.summary);
  }
  if (!alert.stream.branch.empty()) words = fmt::format("Branch {}: {}", alert.stream.branch, words);
  if (!alert.job_url.empty() && alert.job_url.size() <= kMaxLabelBytes) words += " Job: " + alert.job_url;
  return text::Printable(words);
}

}  // namespace tcid::history
