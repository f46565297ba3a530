#include "ingest/file_importer.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/parse.h"
#include "store/facts.h"
#include "text/strings.h"
#include "version.h"

namespace tcid::ingest {
namespace {

// Parsing takes about three times a file's size, so files above this take turns.
constexpr std::int64_t kLargeFileBytes = 8 << 20;

std::unique_lock<std::mutex> LockIfLarge(std::mutex& mutex, const sources::Entry& entry) {
  return entry.size > kLargeFileBytes ? std::unique_lock(mutex) : std::unique_lock<std::mutex>();
}

std::uint64_t HashOf(const Drop& drop) {
  const auto hash = [](const std::optional<std::string>& bytes) { return bytes ? text::Fingerprint(*bytes) : 0; };
  return text::Fingerprint(fmt::format("{} {}", hash(drop.bytes), hash(drop.stats)));
}

}  // namespace

std::string StampOf(const sources::Entry& entry, const std::optional<Error>& problem) {
  return problem ? fmt::format("{} {} {}", entry.stamp, entry.named_directly, kVersion) : entry.stamp;
}

FileImporter::FileImporter(const config::Source& settings, sources::Source& source, store::Store& store)
    : settings_(settings), source_(source), store_(store) {
  const auto hold = store.HoldVersions();  // After a reload, this source's last importer may be in its last write.
  file_states_ = store.FileStatesOf(settings.name);
}

void FileImporter::Read(Arrival& arrival, const std::stop_token& stop) {
  arrival.problem = arrival.entry.problem;
  if (arrival.problem) return;
  const auto reading = LockIfLarge(large_read_, arrival.entry);
  auto drop = source_.Read(arrival.entry, stop);
  if (!drop) {
    arrival.problem = drop.error();
    return;
  }
  arrival.hash = HashOf(*drop);
  const auto seen = file_states_.find(arrival.entry.path);
  const bool had_results = seen != file_states_.end() && seen->second.version != 0;
  if (had_results && seen->second.hash == arrival.hash) return;
  // A report folder that has been emptied was cleaned up, not killed.
  if (had_results && !drop->bytes && !arrival.place.folder.empty()) return;

  // Shared by all sources, and taken only now, so that a read which hangs holds up no other source.
  static std::mutex large_parse;
  const auto parsing = LockIfLarge(large_parse, arrival.entry);
  const auto report = formats::Parse(std::move(*drop));
  if (report) {
    arrival.header = report->header;
    arrival.packed_report = store::PackReport(*report);
    return;
  }
  arrival.problem = report.error();
  // Other files may lie about, but not where results were asked for or have been.
  if (IsIgnored(arrival.problem->fault) && (had_results || arrival.entry.named_directly)) {
    arrival.problem->fault = Fault::kMalformed;
  }
}

void FileImporter::NoteListing(const std::set<std::string>& listed) {
  vanished_.clear();
  for (const auto& [path, state] : file_states_) {
    if (state.version != 0 && !listed.contains(path)) vanished_.emplace(state.hash, path);
  }
}

void FileImporter::Keep(std::span<const Arrival> arrivals, const Circumstances& circumstances) {
  store::FileStates noted;
  std::set<std::string> renamed;
  store_.Write(settings_.name, [&](store::SourceWriter& writer) {
    if (circumstances.stop.stop_requested()) return;  // A reload may have handed the source to another importer.
    for (const Arrival& arrival : arrivals) {
      if (arrival.problem && arrival.problem->fault == Fault::kUnavailable) continue;
      writer.Note(arrival.entry.path, noted[arrival.entry.path] = Record(arrival, circumstances, writer, renamed));
    }
  });
  for (const std::string& path : renamed) file_states_.erase(path);
  for (auto& [path, state] : noted) file_states_[path] = std::move(state);
}

store::FileState FileImporter::Record(const Arrival& arrival, const Circumstances& circumstances,
                                      store::SourceWriter& writer, std::set<std::string>& renamed) {
  const sources::Entry& entry = arrival.entry;
  const auto seen = file_states_.find(entry.path);
  store::FileState state = seen == file_states_.end() ? store::FileState() : seen->second;
  const std::string* former = state.version == 0 ? FormerName(arrival, renamed) : nullptr;
  if (former != nullptr) {
    state = file_states_.at(*former);
    writer.MoveVersion(state.version, entry.path);
    writer.Unnote(*former);
    renamed.insert(*former);
  }
  state.stamp = StampOf(entry, arrival.problem);
  state.problem = arrival.problem;
  if (former != nullptr || arrival.packed_report.empty()) return state;

  const Time now = Now();
  const Time written = entry.modified.value_or(now);
  // A job makes its report folder when it starts, and until it ends that looks like a job that was killed.
  const bool ends_job = state.hash == HashOf({}) && written - state.modified < settings_.wait;
  if (state.version == 0) {
    state.modified = written;
  } else if (arrival.place.folder.empty() && !ends_job) {
    state.modified = std::max(written, state.modified + Duration(1));  // The next run, whatever its clock says.
  } else {
    writer.RemoveVersion(state.version);  // A correction, which leaves its run where it is in time.
  }
  state.hash = arrival.hash;
  state.version = writer.AddVersion({.path = entry.path,
                                     .hash = arrival.hash,
                                     .modified = state.modified,
                                     .arrived = circumstances.backfill ? std::min(written, now) : now,
                                     .backfilled = circumstances.backfill,
                                     .named_directly = entry.named_directly,
                                     .header = arrival.header},
                                    arrival.packed_report);
  return state;
}

// History outlives deleted files, so a file that was renamed, moved with its run folder, or moved from no run folder
// into one, would otherwise count twice.
const std::string* FileImporter::FormerName(const Arrival& arrival, const std::set<std::string>& renamed) const {
  if (arrival.packed_report.empty()) return nullptr;
  for (auto [alike, end] = vanished_.equal_range(arrival.hash); alike != end; ++alike) {
    const std::string& path = alike->second;
    if (renamed.contains(path) || !file_states_.contains(path)) continue;
    auto place = sources::Place(path, settings_);
    // A report folder's name is its model, and all killed jobs look alike.
    const bool same_name = text::FileName(path) == text::FileName(arrival.entry.path);
    if (!place || (!same_name && arrival.entry.kind == DropKind::kReportFolder)) continue;
    const bool was_loose = place->folder.empty() && !place->date && same_name && !settings_.pattern;
    place->folder = arrival.place.folder;  // The run folder itself may have been moved.
    if (*place == arrival.place || was_loose) return &path;
  }
  return nullptr;
}

void FileImporter::DropVanished(const std::set<std::string>& listed) {
  store::FileStates vanished;
  for (const auto& [path, state] : file_states_) {
    if (state.problem && !listed.contains(path)) {
      vanished[path] = {.version = state.version, .hash = state.hash, .modified = state.modified};
    }
  }
  if (vanished.empty()) return;
  store_.Write(settings_.name, [&](store::SourceWriter& writer) {
    for (const auto& [path, state] : vanished) {
      state.version == 0 ? writer.Unnote(path) : writer.Note(path, state);
    }
  });
  for (const auto& [path, state] : vanished) {
    file_states_.erase(path);
    if (state.version != 0) file_states_[path] = state;
  }
}

}  // namespace tcid::ingest
