#pragma once

#include <string_view>
#include <vector>

#include "metrics/past.h"
#include "results/result.h"

namespace tcid::web {

// Decodes the body of a Prometheus remote read request into one selection for each of its queries.
// Of the hints, only `end_ms` is used: a subquery sends its outer step, so samples must not follow that.
Result<std::vector<metrics::Selection>> DecodeReadRequest(std::string_view body, Time now);

}  // namespace tcid::web
