#include "results/classes.h"

namespace tcid {

std::string_view Name(Cause cause) {
  constexpr std::array kNames{"out_of_memory", "network", "import", "device", "timeout", "mismatch", "other", "disk"};
  return kNames.at(static_cast<std::size_t>(cause));
}

std::string_view Name(SkipReason reason) {
  constexpr std::array kNames{"package", "hardware", "model", "slow", "other"};
  return kNames.at(static_cast<std::size_t>(reason));
}

bool IsMachineCause(Cause cause) {
  return cause == Cause::kOutOfMemory || cause == Cause::kNetwork || cause == Cause::kDevice ||
         cause == Cause::kTimeout || cause == Cause::kDisk;
}

}  // namespace tcid
