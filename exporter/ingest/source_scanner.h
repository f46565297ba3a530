#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "config/config.h"
#include "ingest/file_importer.h"
#include "ingest/source_status.h"
#include "sources/source.h"
#include "store/store.h"

namespace tcid::ingest {

// Brings one source into the store, scan by scan. One thread scans; any may ask for the status.
class SourceScanner {
 public:
  enum class Mode {
    kWatch,  // Leaves a file alone until it has settled.
    kOnce,
  };

  // Touches only the store, which must outlive it. `on_change` is called when the status or the store has changed.
  SourceScanner(config::Source settings, const config::Scanning& scanning, Mode mode, store::Store& store,
                std::function<void()> on_change);

  void Scan(const std::stop_token& stop);
  void WaitForNextScan(const std::stop_token& stop);

  SourceStatus Status() const;
  // What the last scan passed over. Kept only in Mode::kOnce.
  const std::vector<sources::Ignored>& ignored() const { return ignored_; }
  std::string Locate(const std::string& path) const { return source_->Locate(path); }

 private:
  using Clock = std::chrono::steady_clock;
  struct Unsettled {
    std::string stamp;
    Clock::time_point since;
  };
  using Settling = std::map<std::string, Unsettled>;

  Result<void> ScanListing(sources::Listing listing, const std::stop_token& stop);
  std::vector<Arrival> Arrivals(sources::Listing& listing);
  bool IsUnchanged(const sources::Entry& entry) const;
  bool HasSettled(const sources::Entry& entry, Settling& settling);
  Result<void> TakeIn(std::span<Arrival> batch, const std::stop_token& stop);
  void ConcludeFirstScan();
  void Tally(sources::Listing& listing);
  void Update(const std::function<void(SourceStatus&)>& change);

  const config::Source settings_;
  const config::Scanning scanning_;
  const Mode mode_;
  store::Store& store_;
  const std::function<void()> on_change_;
  const std::unique_ptr<sources::Source> source_;
  FileImporter importer_;

  Settling settling_;
  std::map<std::string, Clock::time_point> retry_at_;  // Downloads that were refused.
  std::map<std::string, int> failed_downloads_;
  std::map<std::string, std::string> logged_;  // The rejection that was last logged for a path.
  std::optional<Clock::time_point> first_listing_;
  Duration next_scan_{0};
  std::vector<sources::Ignored> ignored_;

  mutable std::mutex mutex_;
  SourceStatus status_;
  std::optional<Clock::time_point> last_progress_;  // Set while a scan is under way.
};

}  // namespace tcid::ingest
