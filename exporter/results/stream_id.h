#pragma once

#include <compare>
#include <string>

namespace tcid {

// The runs of one suite on one hardware and branch form a stream.
struct StreamId {
  std::string hardware;
  std::string suite;
  std::string branch;  // Empty for the default branch.

  // For a person: amd/models, or amd/models@release-1.
  std::string Describe() const {
    return hardware + (suite.empty() ? "" : "/") + suite + (branch.empty() ? "" : "@") + branch;
  }

  auto operator<=>(const StreamId&) const = default;
};

}  // namespace tcid
