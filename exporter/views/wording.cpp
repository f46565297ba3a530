#include "views/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "text/dates.h"
#include "text/strings.h"

namespace tcid::views {

std::string Count(std::size_t count, std::string_view noun) {
  return text::Plural(static_cast<std::int64_t>(count), noun);
}

std::string Capitalized(std::string words) {
  if (!words.empty()) words.front() = static_cast<char>(std::toupper(words.front() & 0xFF));
  return words;
}

std::string FormatRate(const Counts& counts) {
  const auto ratio = FailureRatio(counts);
  if (!ratio) return "–";
  return *ratio > 0 && *ratio < 0.00005 ? "<0.01%" : fmt::format("{:.2f}%", 100 * *ratio);
}

std::string AndMissing(std::int64_t missing_tests) {
  return missing_tests == 0 ? "" : fmt::format(", {} missing", missing_tests);
}

std::string FormatSeconds(std::optional<double> seconds) {
  if (!seconds) return "";
  if (*seconds < 1) return fmt::format("{:.0f} ms", *seconds * 1000);
  if (*seconds < 120) return fmt::format("{:.3g} s", *seconds);
  return text::FormatDuration(Duration(ToMilliseconds(seconds)));
}

std::string DescribeTime(Time time) {
  const std::string date = text::FormatDate(time);
  return time == Midnight(time) ? date : date + " " + text::FormatTime(time).substr(date.size() + 1, 5);
}

std::string ShortCommit(const std::string& commit) {
  constexpr std::size_t kLongest = 12;
  constexpr std::size_t kShown = 10;
  const bool is_hash = commit.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_hash && commit.size() > kLongest ? commit.substr(0, kShown) : commit;
}

std::string NameOfRun(const std::string& id) { return text::Lowercase(id).starts_with("run") ? id : "run " + id; }

std::string DescribeRun(const RunMark& run) {
  const std::string date = text::FormatDate(run.time);
  if (run.id.starts_with(date)) return run.id;
  return fmt::format("{} of {}", text::ParseNumber<std::uint64_t>(run.id) ? NameOfRun(run.id) : run.id, date);
}

std::string PlaceOf(const Asked& asked, const StreamId& stream) {
  const bool names_suite = !stream.suite.empty() && asked.selection.Names(&StreamId::suite).size() > 1;
  return names_suite ? fmt::format("{} ({})", stream.hardware, stream.suite) : stream.hardware;
}

std::string NameOfBranch(const Asked& asked, const std::string& branch) {
  const std::string& name = branch.empty() ? asked.timeline.default_branch : branch;
  return name.empty() ? "the default branch" : name;
}

std::string WordForModel(const Asked& asked) {
  if (asked.selection.runs.empty()) return "module";
  const history::RunView& view = *asked.selection.runs.front();
  if (view.summary().ids == TestIdForm::kMayBeCut) return "model";
  const RunResults results =
      asked.timeline.findings->ResultsOf(view.run().findings, history::StoredFindings::Times::kWithout);
  const bool has_models = std::ranges::any_of(results.models(), [&](const RunResults::Model& model) {
    if (model.ranges == 0) return false;
    const std::string test = asked.timeline.texts().Get(results.RangesOf(model).front().first.name);
    const std::string name = asked.timeline.texts().Get(model.name);
    return text::Contains(test, "models/" + name) || text::Contains(test, "models." + name);
  });
  return has_models ? "model" : "module";
}

std::string_view Describe(const TestResult& result) {
  constexpr std::array kWords{"passed", "skipped", "failed", "error", "did not fail", "not run", "no result"};
  if (result.passes_alone) return "failed, and passed alone";
  if (result.flaky) return IsFailing(result.outcome) ? "failed, then passed on a retry" : "passed on a retry";
  return kWords.at(static_cast<std::size_t>(result.outcome));
}

std::string_view Describe(analysis::Resolution resolution) {
  constexpr std::array kWords{"passed", "no longer failing", "skipped or gone"};
  return kWords.at(static_cast<std::size_t>(resolution));
}

std::string Describe(const analysis::KnownIssueNote& issue) {
  return issue.reason.empty() ? "known issue" : "known issue: " + issue.reason;
}

std::string_view Describe(analysis::Ending ending) {
  return ending == analysis::Ending::kKnown ? "marked known" : Name(ending);
}

std::vector<std::string> UnmatchedSettings(const history::LatestRuns& latest) {
  std::vector<std::string> warnings;
  if (const auto names = latest.UnmatchedImportantNames(); !names.empty() && !latest.runs().empty()) {
    warnings.push_back(fmt::format("important_models: no model matches {}", fmt::join(names, ", ")));
  }
  if (const std::string& branch = latest.timeline().untracked_instead_of_default; !branch.empty()) {
    const bool has_runs =
        std::ranges::any_of(latest.timeline().streams, [](const auto& it) { return it.id.branch.empty(); });
    warnings.push_back(
        fmt::format("branches: {} {} has{}; if that is your default branch, list it first. No run expires meanwhile",
                    has_runs ? "the default branch's name is not known, and" : "the default branch has no run, but",
                    branch, has_runs ? " runs" : ""));
  }
  for (const std::size_t index : latest.UnmatchedKnownIssues()) {
    const config::KnownIssue& issue = latest.timeline().config->analysis.known_issues[index];
    warnings.push_back(fmt::format("known_issues[{}] ({}) matches nothing in the recent runs; correct it or remove it",
                                   index, issue.written));
  }
  return warnings;
}

}  // namespace tcid::views
