#pragma once

#include <functional>
#include <string_view>

#include "metrics/past.h"

namespace tcid::metrics {

// Writes a selection as OpenMetrics text with timestamps, piece by piece. The format has no way to end a series.
void WriteOpenMetrics(const history::Timeline& timeline, const Selection& selection,
                      const std::function<void(std::string_view)>& write);

}  // namespace tcid::metrics
