#pragma once

#include "formats/input.h"
#include "results/report.h"
#include "results/result.h"

namespace tcid::formats {

bool IsReportFolder(const Input& input);

// Reads a folder written by pytest's --make-reports. One without a summary is a job that was killed.
// Expected failures and unexpected passes count as none of the four statuses, as in pytest's own last line.
Result<Report> ParseReportFolder(const Input& input);

}  // namespace tcid::formats
