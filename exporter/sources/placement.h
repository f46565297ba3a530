#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/config.h"
#include "results/counts.h"
#include "results/report.h"
#include "results/result.h"
#include "results/stated_place.h"
#include "results/time.h"

namespace tcid::sources {

// What a path says about its file, or what its source states.
struct Placement {
  std::string hardware;
  std::string folder;  // The run folder. Empty for a loose file.
  std::string run_id;
  std::optional<Time> date;             // Of the run folder, or in a loose file's name.
  std::optional<Duration> time_of_day;  // After that date.
  std::vector<std::uint64_t> numbers;   // Those in the run folder's name, such as a build number.
  std::string commit;
  std::string branch;  // As CI names it. Empty if the path names none.

  std::string shard;  // Empty if the path names none.
  int shards = 0;     // The 4 of "2-of-4".
  int attempt = 0;    // 0 if the path names none.
  std::string job;    // The path within the run, without the attempt.

  // Set only by a pattern, or stated. They override what the file says.
  std::string suite;
  std::string model;
  GpuMode mode = GpuMode::kUnknown;

  StatedPlacePtr stated;  // What all of the above was taken from, if not from the path.

  // The suite that `part`, an item of `header.suites`, counts under. `suite` renames only the file's own, the first.
  const std::string& SuiteOf(const ReportHeader& header, const SuiteSize& part) const {
    return !suite.empty() && &part == &header.suites.front() ? suite : part.suite;
  }
};

// An error says why the path belongs to no run. All names in the result are valid UTF-8.
Result<Placement> Place(std::string_view path, const config::Source& source);
// The same for a name in which ".zip" and the like mean nothing.
Result<Placement> PlaceAsWritten(std::string_view path, const config::Source& source);
// For a path that lies in one run, whatever its folders are called.
Placement PlaceWithinRun(std::string_view path);
// The same as Place, for a file whose source may have stated its place. The path is then not looked at.
Result<Placement> Place(std::string_view path, const StatedPlacePtr& stated, const config::Source& source);

}  // namespace tcid::sources
