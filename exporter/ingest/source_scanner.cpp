#include "ingest/source_scanner.h"

#include <algorithm>
#include <tuple>

#include "logging/log.h"
#include "process/heap.h"
#include "process/parallel.h"
#include "sources/folder/folder_source.h"
#include "sources/hub/hub_source.h"
#include "text/dates.h"
#include "text/strings.h"

namespace tcid::ingest {
namespace {

constexpr std::size_t kManyFiles = 20;
constexpr Duration kRefusedDownloadPause = std::chrono::minutes(15);
constexpr int kDownloadAttemptsInImport = 3;  // After these, one file no longer keeps a first import open.

bool InSameRun(const Arrival& a, const Arrival& b) {
  return a.place.date == b.place.date && (a.place.date || a.place.folder == b.place.folder);
}

void SortNewestFirst(std::vector<Arrival>& arrivals) {
  std::map<std::string, Time> folder_times;
  for (const Arrival& arrival : arrivals) {
    Time& time = folder_times[arrival.place.folder];
    time = std::max(time, arrival.entry.modified.value_or(time));
  }
  std::ranges::sort(arrivals, std::greater(), [&](const Arrival& it) {
    return std::make_tuple(it.place.date.value_or(folder_times[it.place.folder]), std::cref(it.place.folder),
                           std::cref(it.entry.path));
  });
}

// Whole runs, to be stored in one transaction.
std::span<Arrival> NextBatch(std::span<Arrival> arrivals, int most_runs) {
  constexpr std::int64_t kEnoughBytes = 32 << 20;
  std::int64_t bytes = 0;
  std::size_t count = 0;
  for (int runs = 0; count < arrivals.size(); bytes += arrivals[count++].entry.size) {
    if (count > 0 && InSameRun(arrivals[count - 1], arrivals[count])) continue;
    if (++runs > most_runs || bytes >= kEnoughBytes) break;
  }
  return arrivals.first(count);
}

}  // namespace

SourceScanner::SourceScanner(config::Source settings, const config::Scanning& scanning, Mode mode, store::Store& store,
                             std::function<void()> on_change)
    : settings_(std::move(settings)),
      scanning_(scanning),
      mode_(mode),
      store_(store),
      on_change_(std::move(on_change)),
      source_(settings_.hub ? sources::OpenHub(settings_, scanning.limits) : sources::OpenFolder(settings_, scanning)),
      importer_(settings_, *source_, store),
      status_{.name = settings_.name, .location = source_->Locate(""), .is_hub = settings_.hub.has_value()} {
  status_.importing = std::ranges::none_of(store.Sources(), [this](const store::KnownSource& known) {
    return known.settings.name == settings_.name && known.imported;
  });
}

void SourceScanner::Scan(const std::stop_token& stop) {
  next_scan_ = settings_.scan_interval;
  {
    const std::scoped_lock lock(mutex_);
    last_progress_ = Clock::now();
  }
  Result<void> outcome;
  std::string store_problem;
  try {
    auto listing = source_->List(stop);
    outcome = listing ? ScanListing(std::move(*listing), stop) : Fail(listing.error());
  } catch (const store::StoreError& error) {
    store_problem = error.what();
  }
  if (stop.stop_requested()) return;

  Update([&](SourceStatus& status) {
    status.up = outcome.has_value();
    status.problem = outcome ? "" : outcome.error().message;
    status.store_problem = store_problem;
    status.scanned = status.scanned || !outcome || !store_problem.empty();
    if (outcome) status.last_success = Now();
    last_progress_.reset();
  });
}

void SourceScanner::WaitForNextScan(const std::stop_token& stop) { source_->Wait(next_scan_, stop); }

Result<void> SourceScanner::ScanListing(sources::Listing listing, const std::stop_token& stop) {
  if (!first_listing_) first_listing_ = Clock::now();
  // Files that were settling when we first looked belong to the first scan, but one that never rests does not.
  const bool waited_enough = Clock::now() - *first_listing_ >= scanning_.settle;
  std::vector<Arrival> arrivals = Arrivals(listing);
  std::set<std::string> listed;
  for (const sources::Entry& entry : listing.entries) listed.insert(entry.path);
  Update([&](SourceStatus& status) {
    status.to_read = static_cast<int>(arrivals.size());
    status.pending = static_cast<int>(arrivals.size() + settling_.size());
  });
  // What is still settling is the newest, which a first import should serve first.
  if (!waited_enough && !settling_.empty() && Status().importing) return {};
  if (!arrivals.empty()) importer_.NoteListing(listed);

  // The first batch is small, so that something is served soon: two runs, to tell whether the newer is finished.
  Result<void> outcome;
  int failed_batches = 0;
  std::span<Arrival> rest = arrivals;
  for (int most_runs = 2; !rest.empty() && failed_batches < 2 && !stop.stop_requested(); most_runs = 32) {
    const std::span<Arrival> batch = NextBatch(rest, most_runs);
    rest = rest.subspan(batch.size());
    const Result<void> taken = TakeIn(batch, stop);
    failed_batches = taken ? 0 : failed_batches + 1;
    if (outcome) outcome = taken;
    if (!rest.empty()) on_change_();
  }
  if (stop.stop_requested()) return outcome;
  if (arrivals.size() > kManyFiles) process::ReleaseFreeMemory();
  importer_.DropVanished(listed);
  std::erase_if(failed_downloads_, [&](const auto& failed) { return !listed.contains(failed.first); });
  Tally(listing);

  const auto is_given_up = [](const auto& failed) { return failed.second >= kDownloadAttemptsInImport; };
  if (rest.empty() && (settling_.empty() || waited_enough) && std::ranges::all_of(failed_downloads_, is_given_up)) {
    ConcludeFirstScan();
  }
  return outcome;
}

std::vector<Arrival> SourceScanner::Arrivals(sources::Listing& listing) {
  std::vector<Arrival> arrivals;
  Settling settling;
  for (const sources::Entry& entry : listing.entries) {
    if (IsUnchanged(entry)) continue;
    auto place = sources::Place(entry.path, settings_);
    if (!place && !entry.problem) {
      listing.ignored.push_back({entry.path, place.error().message});
    } else if (HasSettled(entry, settling)) {
      arrivals.push_back({.entry = entry, .place = place.value_or(sources::Placement())});
    }
  }
  settling_ = std::move(settling);
  SortNewestFirst(arrivals);
  // A file that always fails must not starve the ones behind it.
  std::stable_partition(arrivals.begin(), arrivals.end(),
                        [this](const Arrival& it) { return !failed_downloads_.contains(it.entry.path); });
  return arrivals;
}

bool SourceScanner::IsUnchanged(const sources::Entry& entry) const {
  const auto seen = importer_.file_states().find(entry.path);
  if (seen == importer_.file_states().end()) return false;
  const std::optional<Error>& problem = seen->second.problem;
  if (seen->second.stamp != StampOf(entry, problem)) return false;
  if (entry.problem) return problem == entry.problem;
  if (!problem) return true;
  // What kept a file from being read, be it a permission or a limit, can go away while the file stays the same.
  const auto retry = retry_at_.find(entry.path);
  const bool was_read = problem->fault != Fault::kUnreadable && !text::Contains(problem->message, "limits.file_size");
  return was_read || (retry != retry_at_.end() && Clock::now() < retry->second);
}

bool SourceScanner::HasSettled(const sources::Entry& entry, Settling& settling) {
  if (mode_ == Mode::kOnce || !entry.modified) return true;
  // The file's own time may come from another machine's clock, so a stamp that stays the same counts too.
  const auto before = settling_.find(entry.path);
  const bool same = before != settling_.end() && before->second.stamp == entry.stamp;
  const Clock::time_point since = same ? before->second.since : Clock::now();
  const Duration quiet = std::max(Now() - *entry.modified, std::chrono::floor<Duration>(Clock::now() - since));
  if (quiet >= scanning_.settle) return true;
  settling[entry.path] = {entry.stamp, since};
  next_scan_ = std::min(next_scan_, scanning_.settle - quiet + Duration(1));
  return false;
}

Result<void> SourceScanner::TakeIn(std::span<Arrival> batch, const std::stop_token& stop) {
  constexpr int kFailuresThatEndABatch = 3;
  std::atomic<int> failures = 0;
  process::InParallel(batch.size(), [&](std::size_t index) {
    Arrival& arrival = batch[index];
    if (stop.stop_requested() || failures >= kFailuresThatEndABatch) {
      arrival.problem = Error{Fault::kUnavailable, ""};
      return;
    }
    importer_.Read(arrival, stop);
    const bool unavailable = arrival.problem && arrival.problem->fault == Fault::kUnavailable;
    failures += unavailable ? 1 : 0;
    const std::scoped_lock lock(mutex_);
    last_progress_ = Clock::now();
    status_.pending -= unavailable ? 0 : 1;
    status_.files_read += unavailable || arrival.entry.problem ? 0 : 1;
  });
  importer_.Keep(batch, {mode_ == Mode::kOnce || Status().importing, stop});

  Result<void> outcome;
  for (Arrival& arrival : batch) {
    const std::string& path = arrival.entry.path;
    std::string().swap(arrival.packed_report);
    if (arrival.problem && arrival.problem->fault == Fault::kUnavailable) {
      // With no message, it was not tried.
      failed_downloads_[path] += arrival.problem->message.empty() ? 0 : 1;
      if (outcome && !arrival.problem->message.empty()) outcome = Fail(*arrival.problem);
      continue;
    }
    failed_downloads_.erase(path);
    if (arrival.problem && settings_.hub) retry_at_[path] = Clock::now() + kRefusedDownloadPause;
    if (!arrival.problem) logging::Debug("read {}", Locate(path));
    for (const std::string& note : arrival.header.notes) logging::Warn("{}: {}", Locate(path), note);
  }
  return outcome;
}

void SourceScanner::ConcludeFirstScan() {
  const SourceStatus before = Status();
  if (before.importing) {
    store_.Write(settings_.name, [](store::SourceWriter& writer) { writer.MarkImported(); });
    if (mode_ == Mode::kWatch) {
      logging::Info("source {}: first import done, {}", before.name, text::Plural(before.files, "file"));
    }
  }
  const std::scoped_lock lock(mutex_);
  status_.importing = false;
  status_.scanned = true;
  status_.up = status_.up.value_or(true);
}

void SourceScanner::Tally(sources::Listing& listing) {
  std::vector<RejectedFile> rejected;
  std::map<std::string, std::string> logged;
  int files = 0;
  for (const sources::Entry& entry : listing.entries) {
    const auto seen = importer_.file_states().find(entry.path);
    if (seen == importer_.file_states().end()) continue;
    const std::optional<Error>& problem = seen->second.problem;
    if (!problem) {
      ++files;
    } else if (IsIgnored(problem->fault)) {
      listing.ignored.push_back({entry.path, problem->message});
    } else {
      rejected.push_back({Locate(entry.path), *problem});
      if (logged_[entry.path] != (logged[entry.path] = problem->message)) {
        logging::Warn("{}: {}; rejected as {}{}", Locate(entry.path), problem->message, Name(problem->fault),
                      seen->second.version == 0 ? "" : ", and its last good content is kept");
      }
    }
  }
  logged_ = std::move(logged);
  if (mode_ == Mode::kOnce) ignored_ = std::move(listing.ignored);
  const std::scoped_lock lock(mutex_);
  status_.files = files;
  status_.rejected = std::move(rejected);
}

void SourceScanner::Update(const std::function<void(SourceStatus&)>& change) {
  {
    const std::scoped_lock lock(mutex_);
    change(status_);
  }
  on_change_();
}

SourceStatus SourceScanner::Status() const {
  const std::scoped_lock lock(mutex_);
  SourceStatus status = status_;
  if (last_progress_ && Clock::now() - *last_progress_ > scanning_.timeout) {
    status.up = false;
    status.scanned = true;
    status.problem = "a scan has made no progress for " + text::FormatDuration(scanning_.timeout);
  }
  return status;
}

}  // namespace tcid::ingest
