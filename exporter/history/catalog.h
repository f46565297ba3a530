#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <stop_token>
#include <string>

#include "history/branch_flakes.h"
#include "history/publishing.h"
#include "history/retention.h"
#include "runs/gaps.h"

namespace tcid::history {

// Keeps the runs of every tracked stream in step with the store's files and with the configuration.
//
// A daemon analyses a long stretch of runs in steps. Until that is finished a stream shows the findings that it had,
// under the configuration that it had, and goes on taking in new drops.
// Not thread-safe. Any method may throw StoreError.
class Catalog {
 public:
  // Both must outlive it.
  Catalog(store::Store& store, StoredFindings& findings, Role role);

  // Streams with runs from a source in `importing` are pending.
  void Refresh(const std::shared_ptr<const config::Config>& config, const std::set<std::string>& importing, Time now,
               const std::stop_token& stop);

  // How many files retention has removed since the last call.
  std::size_t TakeExpiredFiles() { return std::exchange(expired_files_, 0); }

  // Grows whenever what the streams show changes.
  std::int64_t revision() const { return revision_; }
  // Whether every stream shows all its runs, as they now are.
  bool is_up_to_date() const { return is_up_to_date_; }
  bool is_rebuilding() const { return is_rebuilding_; }
  // That of the findings which the streams show.
  const std::shared_ptr<const config::Config>& config() const { return shown_.config; }
  const std::shared_ptr<const Triage>& triage() const { return shown_.triage; }
  const runs::UnreadFiles& unread() const { return unread_; }
  std::int64_t last_file() const { return last_file_; }  // See Timeline.
  const BranchRuns& branch_runs() const { return branch_runs_; }
  std::map<StreamId, StreamHistory>& streams() { return streams_; }

 private:
  void Configure(const std::shared_ptr<const config::Config>& config);
  void PlaceChangedFiles(Time now);
  void Analyse(const std::set<std::string>& importing, Time now, const std::stop_token& stop);

  store::Store& store_;
  const Role role_;
  std::atomic<FindingsId> last_findings_;
  const Workspace workspace_;
  RetentionClock retention_clock_;

  Settings wanted_;
  Settings shown_;
  store::RunsOrigin origin_;
  runs::UnreadFiles unread_;
  std::optional<std::int64_t> unread_as_of_;  // The store's count of writes.
  std::map<StreamId, StreamHistory> streams_;
  BranchRuns branch_runs_;
  std::int64_t last_file_ = 0;
  bool has_rows_ = false;  // Whether streams_ has the rows that the store has.
  std::int64_t revision_ = 0;
  std::size_t expired_files_ = 0;
  bool is_up_to_date_ = false;
  bool is_rebuilding_ = false;
};

}  // namespace tcid::history
