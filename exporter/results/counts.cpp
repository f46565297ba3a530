#include "results/counts.h"

#include <algorithm>
#include <limits>

namespace tcid {

std::string_view Name(Status status) {
  constexpr std::array<std::string_view, 4> kNames{"passed", "skipped", "failed", "error"};
  return kNames.at(static_cast<std::size_t>(status));
}

std::string_view Name(GpuMode mode) {
  constexpr std::array<std::string_view, 3> kNames{"", "single", "multi"};
  return kNames.at(static_cast<std::size_t>(mode));
}

GpuMode GpuModeNamed(std::string_view name) {
  for (const GpuMode mode : kGpuModes) {
    if (name.starts_with(Name(mode))) return mode;
  }
  return GpuMode::kUnknown;
}

void Counts::Add(Status status, int count) {
  Set(status, static_cast<int>(std::min<std::int64_t>(Of(status) + count, std::numeric_limits<int>::max())));
}

Counts& Counts::operator+=(const Counts& other) {
  for (const Status status : kStatuses) {
    if (const auto count = other[status]) Add(status, *count);
  }
  return *this;
}

std::optional<double> FailureRatio(const Counts& counts) {
  if (counts.Ran() == 0) return std::nullopt;
  return static_cast<double>(counts.Failing()) / static_cast<double>(counts.Ran());
}

}  // namespace tcid
