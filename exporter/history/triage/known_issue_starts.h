#pragma once

// A known issue holds from the run that was a stream's newest when it was added, so that it does not rewrite the past.
// The store remembers those runs. An issue that was there before a stream had any run covers all of them.

#include <cstdint>
#include <map>

#include "analysis/known_issues.h"
#include "config/config.h"
#include "store/store.h"

namespace tcid::history {

using KnownIssueStarts = std::map<StreamId, analysis::KnownIssueStarts>;

// Takes note of the issues that are new. A command may run without the configuration file, so only the daemon forgets
// those that are gone. May throw StoreError.
enum class GoneIssues : std::uint8_t { kKeep, kForget };
KnownIssueStarts NoteKnownIssues(const config::Analysis& settings, GoneIssues gone, store::Store& store);

}  // namespace tcid::history
