#pragma once

#include <string_view>

// The transformers CI's names, as they appear in a local copy of a dataset or of a job's artifacts.
namespace tcid::sources {

// A source may point into a dataset, or at a report folder. The date, the run and the job are then named by the end of
// its own path, which is returned. Empty for any other path.
std::string_view LayoutSuffix(std::string_view path);

bool IsNamedLikeReportFolder(std::string_view path);

}  // namespace tcid::sources
