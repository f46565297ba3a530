#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "history/stored_findings.h"
#include "history/triage/known_issue_starts.h"
#include "runs/merge/junit_names.h"
#include "runs/ordering.h"

namespace tcid::history {

// What the work on any stream needs. All of it must outlive whatever is given a copy.
struct Workspace {
  store::Store& store;
  StoredFindings& findings;
  std::atomic<FindingsId>& last_findings;
};

// A configuration, with the hash of its settings for the analysis.
struct Settings {
  std::shared_ptr<const config::Config> config;
  std::uint64_t hash = 0;
  KnownIssueStarts known_issue_starts;
  std::shared_ptr<const Triage> triage;

  bool operator==(const Settings& other) const { return config == other.config && triage == other.triage; }
};

// The hash of the settings for each run of a stream. A recorded known issue changes it only for the runs that it
// covers, so the runs before them are not analysed again.
class SettingsHashes {
 public:
  SettingsHashes() = default;
  SettingsHashes(const Settings& settings, const StreamId& stream);

  std::uint64_t At(Time run_time) const { return std::prev(since_.upper_bound(run_time))->second; }
  bool operator==(const SettingsHashes&) const = default;

 private:
  std::map<Time, std::uint64_t> since_{{Time::min(), 0}};
};

// A hash of all that a run's findings depend on, apart from the settings and the runs before it.
std::uint64_t InputsOf(const runs::OrderedRun& run);

// Analyses one stream's runs in turn. Any method may throw StoreError, after which it is of no more use.
class Analyzer {
 public:
  Analyzer(StreamId stream, Settings settings, Workspace workspace);

  // Call it first. It goes on after as many of `earlier` runs as it can, and returns how many that is. `findings_at`
  // gives their findings by position. Expired runs count too, if they lie before `first_run`.
  std::size_t ResumeAfter(std::size_t earlier, const std::function<FindingsId(std::size_t)>& findings_at,
                          Time first_run);

  // What the store is to keep of the next run.
  enum class KeepState { kNo, kYes };
  store::AnalysedRun Analyse(const runs::OrderedRun& run, KeepState keep_state);

  std::string PackedState() const { return PackState(analysis_.state); }
  FindingsId last_findings() const { return last_findings_; }
  const Settings& settings() const { return settings_; }

 private:
  const StreamId stream_;
  const Settings settings_;
  const SettingsHashes hashes_;
  Workspace workspace_;
  analysis::StreamAnalysis analysis_;
  runs::JunitNames names_;
  FindingsId last_findings_ = RunAnalysis::kFirstRun;
};

}  // namespace tcid::history
