#pragma once

#include <span>
#include <string>
#include <string_view>

#include "runners/report_folder.h"

namespace tcid::runners {

// Whether AttemptReport wrote it.
bool IsAttemptReport(const Report& report);

// JUnit for one re-run of some of a report's failures. The runner's own report would not do: it may take several
// processes, and lists tests and errors that were not asked about.
std::string AttemptReport(const Report& first, std::span<const Failure* const> failures, std::size_t rerun);

}  // namespace tcid::runners
