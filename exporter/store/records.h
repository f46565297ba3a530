#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "config/config.h"
#include "results/file_version.h"
#include "results/result.h"
#include "results/run_row.h"
#include "results/streak_row.h"
#include "results/stream_id.h"

// What goes into the store and comes out of it. tables.cpp has the tables.
namespace tcid::store {

struct KnownSource {
  config::Source settings;
  Time registered;
  bool imported = false;
  bool configured = false;
  std::string location;  // From LocationOf. Empty if it was last configured under schema 1.
  bool has_results = false;
};

// What was last seen at a path.
struct FileState {
  std::string stamp;
  std::optional<Error> problem;
  bool was_read = true;  // If not, the problem lies outside the file's content, and may go away by itself.
  bool gone = false;

  // The path's last good content, which a problem does not take away.
  std::int64_t version = 0;  // 0 if there was none, or if retention has removed it.
  std::uint64_t hash = 0;    // 0 if there was none.
  Time modified;             // For a file that was never good, when it last came.
  Format format = Format::kResults;
  int parser_version = 0;

  StatedPlacePtr stated;

  // An upload has no stamp, since there is no place where it could be looked at again.
  bool WasUploaded() const { return stated && stamp.empty() && !gone; }
};
using FileStates = std::map<std::string, FileState>;

struct RefusedUpload {
  std::string path;
  Error problem;
};

// Hashes of what the stored runs were worked out with.
struct RunsOrigin {
  std::uint64_t code = 0;
  std::uint64_t sources = 0;
  std::uint64_t settings = 0;
  std::uint64_t unread_files = 0;

  bool operator==(const RunsOrigin&) const = default;
};

// Says that a file is a part of a run.
struct RunFileRow {
  std::int64_t run = 0;
  std::int64_t file = 0;
  std::uint64_t folder = 0;   // A hash of its source and run folder. 0 for a loose file.
  std::uint64_t content = 0;  // A hash of its stream and its bytes.
};

using RunRows = std::unordered_map<std::int64_t, RunRow>;  // By number.
using RunsByStream = std::map<StreamId, RunRows>;

struct StreamRun {
  StreamId stream;
  RunRow row;
};

struct UntrackedBranch {
  std::string name;
  Time last_arrival;
};

using VersionsAndSuites = std::vector<std::pair<std::int64_t, std::string>>;

// A run's findings are kept in parts, so that a question about a year need not load a year of failing tests.
enum FindingsPart { kOutcomesPart, kSummaryPart, kModelsPart, kRankingsPart, kTestsPart, kDetailsPart, kEndedPart };
inline constexpr std::size_t kFindingsParts = 7;

// Of a run whose branch is not tracked.
struct FlakesOfRun {
  std::int64_t run = 0;
  StreamId stream;
  Time time;
  std::string packed;  // Empty if it does not count, as a copy does not.
};

struct AnalysedRun {
  RunMark mark;
  RunAnalysis analysis;
  std::array<std::string, kFindingsParts> parts;  // Packed.
  std::string state;                              // Of the analysis after the run. Empty if it is not kept.
  RowChanges changes;
};

}  // namespace tcid::store
