#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/config.h"
#include "results/counts.h"
#include "results/result.h"
#include "results/time.h"

namespace tcid::sources {

// Which of the Hub's two layouts a path follows.
enum class HubLevel : std::uint8_t { kNeither, kDate, kRuns };

// What a path says about its file.
struct Placement {
  std::string hardware;
  std::string folder;  // The run folder. Empty for a loose file.
  std::string run_id;
  std::optional<Time> date;            // Of the run folder, or in a loose file's name.
  std::vector<std::uint64_t> numbers;  // They order the runs of one time.
  HubLevel level = HubLevel::kNeither;

  // Set only by a pattern. They override what the file says.
  std::string suite;
  std::string model;
  GpuMode mode = GpuMode::kUnknown;

  bool operator==(const Placement&) const = default;
};

// An error says why the path belongs to no run. All names in the result are valid UTF-8.
Result<Placement> Place(std::string_view path, const config::Source& source);

}  // namespace tcid::sources
