#pragma once

#include <map>
#include <string>
#include <vector>

#include "sources/github/recent_runs.h"
#include "sources/source.h"

// Which of a workflow's runs a source wants, and as which branch. No I/O.
namespace tcid::sources::github {

struct ChosenRun {
  WorkflowRun run;
  // For a pull request or a fork this is OWNER:BRANCH, and for an event that is not listed EVENT:BRANCH. No real branch
  // can be called so. It is empty for the repository's default branch if that has an unusual name, such as "trunk", so
  // that it counts as the default.
  std::string branch;

  bool operator==(const ChosenRun&) const = default;
};

// What GitHub has said about the repository's refs. A run gives only a name, which may be a branch's or a tag's.
struct KnownRefs {
  std::string default_branch;  // Empty if the configuration names the branches, or if it is not known.
  std::map<std::string, bool> is_tag;
};

// Returns the wanted runs, newest first, including those that have not ended. The others are added to `ignored`.
std::vector<ChosenRun> ChooseRuns(const RecentRuns::ById& runs, const config::Source& source, const KnownRefs& refs,
                                  Time now, std::vector<Ignored>& ignored);

}  // namespace tcid::sources::github
