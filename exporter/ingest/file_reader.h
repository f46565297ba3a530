#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "sources/placement.h"
#include "sources/source.h"
#include "store/records.h"

namespace tcid::ingest {

enum class ReadOutcome {
  kNotTried,
  kUnavailable,  // The source is down. Nothing is stored, and it is tried again.
  kNotRead,      // Rejected for something outside its content, such as a permission or its size.
  kOutOfMemory,  // Likewise.
  kRejected,     // It was read, and is either bad or no result file.
  kSameContent,
  kNewContent,
  kReadAgain,  // The same content, by a newer parser.
};

// An entry that is new or has changed, on its way into the store.
struct Arrival {
  sources::Entry entry;
  sources::Placement place;
  store::FileState before;

  // Set by FileReader.
  ReadOutcome outcome = ReadOutcome::kNotTried;
  std::optional<Error> problem;
  std::uint64_t hash = 0;
  ReportHeader header;
  TestSample tests;
  std::string packed_report;
};

// Reads and parses one source's files. Thread-safe.
class FileReader {
 public:
  explicit FileReader(sources::Source& source) : source_(source) {}

  void Read(Arrival& arrival, const std::stop_token& stop);

 private:
  ReadOutcome ReadAndParse(Arrival& arrival, const std::stop_token& stop);

  sources::Source& source_;
  std::mutex large_read_;
};

std::uint64_t HashOf(const Drop& drop);

// Whether the path's facts come from a parser that has been corrected since.
bool HasOutdatedFacts(const store::FileState& state);

// What a stored stamp is compared with. A rejection holds only for the release that made it.
std::string StampOf(const sources::Entry& entry, const std::optional<Error>& problem);

}  // namespace tcid::ingest
