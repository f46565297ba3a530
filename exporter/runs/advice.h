#pragma once

#include <string>
#include <vector>

#include "results/run.h"
#include "runs/run_files.h"

namespace tcid::runs {

// For a person: each way to read two ambiguous files, with what to set so that the source says so. Every pattern in it
// has been tried on `versions`, which are all the stored files.
std::vector<std::string> Advise(const Ambiguity& ambiguity, const config::Source& source, const FileVersions& versions);

}  // namespace tcid::runs
