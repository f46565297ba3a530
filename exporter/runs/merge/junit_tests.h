#pragma once

#include <map>
#include <string>
#include <vector>

#include "runs/merge/merge.h"

namespace tcid::runs {

// Works out which JUnit records of `parts` are one test, and counts each test under its model. The order of the parts
// does not matter. Adds to the notes and the ambiguities of `run`. docs/formats.md has the rules.
void AddJunitTests(const std::vector<RunPart>& parts, text::Texts& texts, JunitNames& names,
                   std::map<std::string, ModelResult>& models, Run& run);

}  // namespace tcid::runs
