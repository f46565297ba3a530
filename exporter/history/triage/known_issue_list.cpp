#include "history/triage/known_issue_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/known_issues.h"
#include "history/latest_runs.h"

namespace tcid::history {
namespace {

std::optional<Time> RecoveredAt(const std::map<StreamId, analysis::Recovery>& progress) {
  const bool has_failed =
      std::ranges::any_of(progress, [](const auto& it) { return it.second.last_failure.has_value(); });
  std::optional<Time> last;
  for (const auto& [stream, recovery] : progress) {
    if (has_failed && !recovery.last_failure) continue;
    if (!recovery.recovered) return std::nullopt;
    last = std::max(last, recovery.recovered);
  }
  return last;
}

}  // namespace

ListedIssue::State ListedIssue::StateAt(Time now) const {
  if (recovered) return State::kRecovered;
  return analysis::HasExpired(issue, now) ? State::kExpired : State::kActive;
}

std::string_view Name(ListedIssue::State state) {
  constexpr std::array kNames{"active", "recovered", "expired"};
  return kNames.at(static_cast<std::size_t>(state));
}

std::vector<ListedIssue> ListKnownIssues(const Timeline& timeline) {
  std::vector<ListedIssue> list;
  for (const config::KnownIssue& issue : timeline.config->analysis.known_issues)
    list.push_back({fmt::format("config-{}", list.size()), issue});
  for (const auto& record : timeline.triage->known_issues) {
    if (!record->removed) list.push_back({std::to_string(record->number), analysis::AsKnownIssue(record)});
  }
  if (list.empty()) return list;
  std::map<std::uint64_t, std::map<StreamId, analysis::Recovery>> progress;
  for (const LatestRuns& latest : LatestOfEachBranch(timeline)) {
    for (const RunView& view : latest.runs()) {
      for (const analysis::Recovery& recovery : timeline.findings->RankingsOf(view.run().findings).recoveries)
        progress[recovery.issue][view.stream().id] = recovery;
    }
  }
  for (ListedIssue& listed : list) {
    listed.progress = progress[analysis::IdOfKnownIssue(listed.issue)];
    listed.recovered = RecoveredAt(listed.progress);
  }
  return list;
}

IssueSubject SubjectOf(const config::KnownIssue& issue) {
  if (!issue.record) return {issue.model ? issue.model->expression() : "", issue.test ? issue.written : ""};
  IssueSubject subject{issue.record->failures.front().model, issue.record->failures.front().test};
  for (const KnownFailure& failure : issue.record->failures) {
    if (failure.model != subject.model) subject.model.clear();
    if (failure.test != subject.test) subject.test.clear();
  }
  return subject;
}

std::vector<KnownFailure> CoveredBy(const Timeline& timeline, const config::KnownIssue& issue) {
  if (issue.record) return issue.record->failures;
  std::set<KnownFailure> matches;
  for (const Stream& stream : timeline.streams) {
    if (!stream.id.branch.empty() || !analysis::IsAbout(issue, stream.id.hardware, stream.id.suite)) continue;
    const RunResults results =
        timeline.findings->ResultsOf(stream.runs.back().findings, StoredFindings::Times::kWithout);
    for (const RunResults::Model& model : results.models()) {
      const std::string name = timeline.texts().Get(model.name);
      if (analysis::PatternsMatch(issue, name, nullptr)) matches.insert({.model = name});
      if (!issue.test) continue;
      results.ForEach(model, [&](const TestResult& result) {
        const std::string test = timeline.texts().Get(result.shown());
        if (IsNamed(result.outcome) && analysis::PatternsMatch(issue, name, &test)) matches.insert({test, name});
      });
    }
  }
  return {matches.begin(), matches.end()};
}

}  // namespace tcid::history
