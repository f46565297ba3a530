#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "history/analyzer.h"
#include "history/run_list.h"

namespace tcid::history {

// When to stop analysing, with runs left.
struct Pause {
  std::chrono::steady_clock::time_point at = std::chrono::steady_clock::time_point::max();
  std::stop_token stop;
};

// One stream's runs: their rows, their order, and the list of them that timelines get.
//
// A run's findings hold while its files, the settings and the findings of the run before it stay the same. So whatever
// has changed, there is one thing to do: analyse the runs from the first whose findings no longer hold.
// Any method may throw StoreError.
class StreamHistory {
 public:
  StreamHistory(StreamId id, Workspace workspace) : id_(std::move(id)), workspace_(workspace) {}
  StreamHistory(const StreamHistory&) = delete;
  StreamHistory& operator=(const StreamHistory&) = delete;

  // Takes in rows that are new or have changed. One that has no files is no run.
  void Change(store::RunRows rows, runs::Sources sources, Time now);

  // Whether the findings of all runs hold under `settings`.
  bool IsAnalysed(const Settings& settings);
  // Analyses the runs whose findings do not. Returns whether none is left.
  bool Analyse(const Settings& settings, const Pause& pause);

  // These three bring runs() up to date, and return whether it has changed.
  // For when Analyse has returned true.
  bool ShowAll(runs::Sources sources);
  // For until then. The list keeps the findings that it has, and new runs are analysed on top of those.
  bool ShowNewRuns(const Settings& settings);
  // The list has only the newest runs, analysed as if there were no others.
  bool ShowAsPending(const Settings& settings);

  // These remove runs for good, but never the newest that has been served, and return how many files they have removed.
  // The runs before `cutoff` that also lie before runs which have expired. They came too late to be analysed.
  std::size_t ExpireLateRuns(Time cutoff, runs::Sources sources, Time now);
  // All runs before `cutoff`. Only for when Analyse has returned true.
  std::size_t Expire(Time cutoff, const Settings& settings, Time now);

  // The first position in runs() that has changed since the last call.
  std::size_t TakeFirstChangedEntry() { return std::exchange(first_changed_entry_, runs_.size()); }
  // `times` are for runs() from `first` on.
  void SetPublishTimes(std::size_t first, const std::vector<Time>& times);

  const StreamId& id() const { return id_; }
  bool is_pending() const { return is_pending_; }
  const RunList& runs() const { return runs_; }
  const runs::RunOrder& order() const { return order_; }
  // Null if the run has lost its files since it was put in runs().
  RunRow* RowOf(const PastRun& run);

 private:
  void PutInOrder(runs::Sources sources, Time now);
  void NoteChangeAt(std::size_t position);
  bool FindingsHold(std::size_t position) const;
  void Save(std::vector<store::AnalysedRun>& analysed, const std::vector<FindingsId>& unneeded_states = {});
  bool ShowFrom(std::size_t position, std::size_t entry, const Settings& settings);
  void SetEntries(std::size_t entry, std::size_t position, runs::Sources sources);
  std::size_t RunsBefore(Time cutoff) const;
  std::size_t ExpireOldest(std::size_t count, const std::optional<store::RunWriter::LastExpiredRun>& last,
                           Time others_before, runs::Sources sources, Time now);

  const StreamId id_;
  Workspace workspace_;
  store::RunRows rows_;
  runs::RunOrder order_;
  std::vector<std::int64_t> no_longer_in_order_;  // Runs whose findings are yet to be dropped.

  Settings settings_;
  SettingsHashes hashes_;
  std::size_t holding_ = 0;  // The findings of this many runs, from the oldest, are known to hold under those settings.
  std::unique_ptr<Analyzer> analyzer_;  // Only during a pause.

  RunList runs_;
  std::optional<std::size_t> first_not_shown_ = 0;  // runs_ agrees with order_ before this position, or else wholly.
  std::size_t first_changed_entry_ = 0;
  bool is_pending_ = false;
};

}  // namespace tcid::history
