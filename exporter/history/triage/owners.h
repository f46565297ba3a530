#pragma once

// Who owns what: the first match in `owners`, or else whom CODEOWNERS names. Each answer may be empty.

#include <map>
#include <string>
#include <string_view>

#include "config/codeowners.h"
#include "history/timeline.h"

namespace tcid::history {

using config::Owners;

// `file` is what the test's report names, and may be empty.
Owners OwnersOfTest(const config::Alerting& settings, const std::string& model, const std::string& test,
                    std::string_view file);
// Of a model as a whole, and of a run as a whole.
Owners OwnersOfModel(const config::Alerting& settings, const std::string& model);
Owners OwnersOfRun(const config::Alerting& settings);
// Its own, or else those of its tests.
Owners OwnersOfIssue(const config::Alerting& settings, const config::KnownIssue& issue);

// The path of a test for CodeOwners::Of: the file that its report names, or else the one that its id spells out.
std::string PathOfTest(std::string_view test, std::string_view file);

// By model and id, the file that the reports of a run name for each of its tests, which may be empty. The findings
// have that only for failing tests, so this reads the reports again. May throw StoreError.
using TestFiles = std::map<std::pair<std::string, std::string>, std::string>;
TestFiles FilesOfTests(const Timeline& timeline, const Stream& stream, const PastRun& run);

}  // namespace tcid::history
