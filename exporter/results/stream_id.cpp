#include "results/stream_id.h"

namespace tcid {

std::string StreamId::Describe() const {
  return hardware + (suite.empty() ? "" : "/") + suite + (branch.empty() ? "" : "@") + branch;
}

}  // namespace tcid
