#pragma once

#include <string_view>

#include "gate/baseline.h"
#include "results/result.h"
#include "views/site/request.h"

// How a daemon sends a baseline to `gate`. The runner judges its own files, so the daemon reads none of them.
namespace tcid::views {

Result<gate::Baseline> ParseBaseline(std::string_view json);

// Refuses an unknown hardware, and any request while the history is not all there, which could make any failure new.
OrRefusal<void> CheckGateRequest(const Request& request);

}  // namespace tcid::views
