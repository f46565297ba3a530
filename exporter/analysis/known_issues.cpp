#include "analysis/known_issues.h"

#include <fmt/core.h>

#include <algorithm>

#include "text/strings.h"

namespace tcid::analysis {

std::uint64_t IdOfKnownIssue(const config::KnownIssue& issue) {
  if (issue.record) return static_cast<std::uint64_t>(issue.record->number);
  std::string patterns;
  for (const auto* pattern : {&issue.model, &issue.test, &issue.hardware, &issue.suite}) {
    patterns += fmt::format("{}\n", *pattern ? (*pattern)->expression() : "");
  }
  return text::Fingerprint(patterns);
}

config::KnownIssue AsKnownIssue(std::shared_ptr<const KnownIssueRecord> record) {
  config::KnownIssue issue{
      .link = record->link, .reason = record->reason, .expires = record->expires, .owner = record->owner};
  issue.record = std::move(record);
  return issue;
}

std::pair<Time, Time> RunsCoveredBy(const KnownIssueRecord& record, const StreamId& stream) {
  // A stream that had no run then has had all its runs since.
  const auto time_in = [&stream](const std::map<StreamId, Time>& times) {
    return times.contains(stream) ? times.at(stream) : Time::min();
  };
  return {time_in(record.newest_when_added), record.removed ? time_in(record.newest_when_removed) : Time::max()};
}

bool IsAbout(const config::KnownIssue& issue, std::string_view hardware, std::string_view suite) {
  return (!issue.hardware || issue.hardware->MatchesWhole(hardware)) &&
         (!issue.suite || issue.suite->MatchesWhole(suite));
}

bool PatternsMatch(const config::KnownIssue& issue, const std::string& model, const std::string* test) {
  return (!issue.model || issue.model->MatchesWhole(model)) &&
         (!issue.test || (test != nullptr && issue.test->IsFoundIn(*test)));
}

bool HasExpired(const config::KnownIssue& issue, Time run_time) {
  return issue.expires && Midnight(run_time) > *issue.expires;
}

KnownIssues::KnownIssues(const std::vector<config::KnownIssue>& issues, const Run& run, CauseNamer& namer,
                         const KnownIssueStarts& starts, const std::set<std::uint64_t>& left_out)
    : run_(run), namer_(namer) {
  for (const config::KnownIssue& issue : issues) {
    const std::uint64_t id = IdOfKnownIssue(issue);
    if (left_out.contains(id) || HasExpired(issue, run.time) || !IsAbout(issue, run.hardware, run.suite)) continue;
    issues_.push_back(&issue);
    if (starts.contains(id) && run.time < starts.at(id)) not_yet_.insert(&issue);
  }
}

bool KnownIssues::Matches(const config::KnownIssue& issue, const std::string& model, const std::string* test,
                          Signature cause) {
  if (!issue.record) return PatternsMatch(issue, model, test);
  // A signature depends on the models' names and on the release, so a record has the exception itself.
  const auto is_cause = [&](const std::string& exception) { return namer_.OfException(exception).signature == cause; };
  const std::string_view id = test == nullptr ? std::string_view() : *test;
  const std::vector<KnownFailure>& failures = issue.record->failures;
  const auto first = std::ranges::lower_bound(failures, id, std::less(), &KnownFailure::test);
  const auto end = std::ranges::upper_bound(failures, id, std::less(), &KnownFailure::test);
  return std::any_of(first, end, [&](const KnownFailure& it) {
    return it.model == model && (it.hardware.empty() || it.hardware == run_.hardware) &&
           (it.causes.empty() || std::ranges::any_of(it.causes, is_cause));
  });
}

const config::KnownIssue* KnownIssues::Covering(const std::string& model, const std::string* test, Signature cause) {
  const config::KnownIssue* first = nullptr;
  for (const config::KnownIssue* issue : issues_) {
    if (!Matches(*issue, model, test, cause)) continue;
    if (!issue->record) matched_.insert(issue);
    if (first == nullptr && HasStarted(*issue)) first = issue;
  }
  return first;
}

std::set<std::uint64_t> KnownIssues::Matched() const {
  std::set<std::uint64_t> ids;
  for (const config::KnownIssue* issue : matched_) ids.insert(IdOfKnownIssue(*issue));
  return ids;
}

}  // namespace tcid::analysis
