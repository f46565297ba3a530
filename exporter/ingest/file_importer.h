#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <stop_token>
#include <string>

#include "sources/placement.h"
#include "sources/source.h"
#include "store/store.h"

namespace tcid::ingest {

// An entry that is new or has changed, on its way into the store.
struct Arrival {
  sources::Entry entry;
  sources::Placement place;

  // Set by FileImporter::Read. With neither a problem nor a report, the content is what the path had before.
  std::optional<Error> problem;
  std::uint64_t hash = 0;
  ReportHeader header;
  std::string packed_report;
};

// Reads one source's files, and decides what each means for the store: a new file, a correction, the next run in the
// same place, or a file that was renamed.
class FileImporter {
 public:
  // All three must outlive it.
  FileImporter(const config::Source& settings, sources::Source& source, store::Store& store);

  const store::FileStates& file_states() const { return file_states_; }

  // Several threads may read at once, but not during Keep.
  void Read(Arrival& arrival, const std::stop_token& stop);

  // Tells it every path that the source has now. Call once a scan, before Keep.
  void NoteListing(const std::set<std::string>& listed);

  struct Circumstances {
    bool backfill = false;
    std::stop_token stop;
  };

  // Stores all of them or, throwing StoreError, none. Arrivals that were unavailable are left out.
  void Keep(std::span<const Arrival> arrivals, const Circumstances& circumstances);

  // Drops the rejections of paths that are gone. What a path last held stays known, in case it returns.
  void DropVanished(const std::set<std::string>& listed);

 private:
  store::FileState Record(const Arrival& arrival, const Circumstances& circumstances, store::SourceWriter& writer,
                          std::set<std::string>& renamed);
  const std::string* FormerName(const Arrival& arrival, const std::set<std::string>& renamed) const;

  const config::Source& settings_;
  sources::Source& source_;
  store::Store& store_;
  store::FileStates file_states_;
  std::multimap<std::uint64_t, std::string> vanished_;  // Paths that held results and are gone, by their hash.
  std::mutex large_read_;
};

// What a file state's stamp is compared with. A rejection holds only for the release that made it.
std::string StampOf(const sources::Entry& entry, const std::optional<Error>& problem);

}  // namespace tcid::ingest
