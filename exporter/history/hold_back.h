#pragma once

#include <optional>
#include <span>

#include "history/timeline.h"

namespace tcid::history {

struct RecentRun {
  const runs::PlannedRun* planned = nullptr;
  SummaryRef summary;
  bool was_served = false;
  bool was_held = false;  // By the last call.
};

struct HoldBack {
  std::size_t runs = 0;              // How many of the newest. Never all of them.
  std::optional<HeldRun> first_due;  // Of those, the one whose wait ends first.
};

// A run's files arrive over hours. Tells which of a stream's newest runs, given oldest first, still look unfinished.
HoldBack WhatToHoldBack(std::span<const RecentRun> runs, Time now);

}  // namespace tcid::history
