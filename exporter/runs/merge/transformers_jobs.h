#pragma once

#include <map>
#include <string>
#include <vector>

#include "runs/merge/merge.h"

namespace tcid::runs {

// Moves the jobs of the transformers files in `parts` into their models. Of two files of one kind on the
// same job, the later part wins. Returns sentences for Run::notes.
std::vector<std::string> AddTransformersJobs(std::vector<RunPart>& parts, text::Texts& texts,
                                             std::map<std::string, ModelResult>& models);

}  // namespace tcid::runs
