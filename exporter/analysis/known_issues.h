#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "analysis/causes.h"
#include "config/config.h"
#include "results/run.h"

namespace tcid::analysis {

// Tells a known issue from the others: a record by its number, and any other by what it covers.
std::uint64_t IdOfKnownIssue(const config::KnownIssue& issue);

config::KnownIssue AsKnownIssue(std::shared_ptr<const KnownIssueRecord> record);

// A record covers a stream's runs from the first of these times, and before the second.
std::pair<Time, Time> RunsCoveredBy(const KnownIssueRecord& record, const StreamId& stream);

// Whether its `hardware` and `suite` match.
bool IsAbout(const config::KnownIssue& issue, std::string_view hardware, std::string_view suite);

// Whether its `model` and `test` do. With no test, only if it has no such pattern.
bool PatternsMatch(const config::KnownIssue& issue, const std::string& model, const std::string* test);

// Expiry goes by the run's time, not the clock's.
bool HasExpired(const config::KnownIssue& issue, Time run_time);

// By the id of each configured issue that was added while a stream had runs, the time of the first run that it covers
// there.
using KnownIssueStarts = std::map<std::uint64_t, Time>;

// The known issues that hold for one run. The issues, the run and the namer must outlive this.
class KnownIssues {
 public:
  KnownIssues(const std::vector<config::KnownIssue>& issues, const Run& run, CauseNamer& namer,
              const KnownIssueStarts& starts = {}, const std::set<std::uint64_t>& left_out = {});

  // The first issue that covers the test's failure, or null. With no test, only an issue that covers the model's job.
  const config::KnownIssue* Covering(const std::string& model, const std::string* test, Signature cause = kAnyCause);
  // The same question for one issue, whether or not it has started.
  bool Matches(const config::KnownIssue& issue, const std::string& model, const std::string* test, Signature cause);

  const std::vector<const config::KnownIssue*>& all() const { return issues_; }
  bool HasStarted(const config::KnownIssue& issue) const { return !not_yet_.contains(&issue); }
  // The ids of the configured issues that have matched something so far, also before their start.
  std::set<std::uint64_t> Matched() const;

 private:
  const Run& run_;
  CauseNamer& namer_;
  std::vector<const config::KnownIssue*> issues_;
  std::set<const config::KnownIssue*> not_yet_;
  std::set<const config::KnownIssue*> matched_;
};

}  // namespace tcid::analysis
