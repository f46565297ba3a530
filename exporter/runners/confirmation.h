#pragma once

#include <span>

#include "runners/report_folder.h"

namespace tcid::runners {

// Leaves out all but `most` of the failures that are to run again. Causes take turns, and within a cause classes do.
void KeepSample(std::size_t most, std::span<Failure> failures);

// Runs each failure that is not left out again, up to `times` or until it passes, and notes what it did. A test that a
// re-run did not run is not tried again. An error means that the command could not start.
Result<void> RunAgain(const TestCommand& command, int times, Children& children, std::span<Failure> failures);

}  // namespace tcid::runners
