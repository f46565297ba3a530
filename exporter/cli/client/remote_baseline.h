#pragma once

#include <memory>
#include <span>

#include "cli/client/ci_environment.h"
#include "cli/client/daemon_client.h"
#include "gate/baseline.h"

namespace tcid::cli {

// From the first of the replicas that gives one. There must be at least one.
Result<gate::Baseline> FetchBaseline(std::span<const std::shared_ptr<DaemonClient>> clients,
                                     const gate::BaselineQuery& query, const CiJobInfo& job);

}  // namespace tcid::cli
