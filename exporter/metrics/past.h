#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "history/timeline.h"
#include "metrics/gauges.h"
#include "metrics/matcher.h"

namespace tcid::metrics {

struct Selection {
  std::vector<Matcher> matchers;
  Time start;
  Time end;                    // Not later than now.
  std::vector<Time> instants;  // More times that get a sample, if they lie between the two.
};

struct Sample {
  Time time;
  std::optional<double> value;  // Empty where the series ends.
};

struct PastSeries {
  const Gauge& gauge;
  std::span<const Label> labels;  // By name, with __name__ and the history's own labels.
  std::span<const Sample> samples;
};

// What /metrics would have shown, series by series in the order of their labels.
//
// A series has a sample where its run is published, wherever else it changes, and at each midnight UTC. That is enough
// for last_over_time(x[1d]), and with `instants` for a bare selector.
// `budget` is reduced by the samples. If it runs out, the result is an error and some series have not been visited.
Result<void> ReadPast(const history::Timeline& timeline, const Selection& selection, std::int64_t& budget,
                      const std::function<void(const PastSeries&)>& visit);

}  // namespace tcid::metrics
