#pragma once

#include "config/config.h"
#include "store/records.h"

namespace tcid::history {

// What this release works runs out with, under this configuration. The unread files are left to the caller.
store::RunsOrigin OriginOf(const config::Config& config);

}  // namespace tcid::history
