#pragma once

#include <string>
#include <vector>

#include "history/questions/search_words.h"
#include "history/timeline.h"

// Finds failures in the runs of pull requests and other branches that are not tracked. It may throw StoreError.
namespace tcid::gate {

struct FoundOnBranch {
  StreamId stream;
  RunMark run;
  std::string model;
  std::string test;
  std::string message;
};

struct BranchSearch {
  std::vector<FoundOnBranch> failures;  // By branch and run, the newest first.
  // Such runs have no index and are read from their files, so a search ends after a set number of results.
  std::size_t branches_left_out = 0;
};

// A failure must have each word in its message, its test's id or its model's name. Without a branch in `wanted`, only
// the last run of each is searched. An empty hardware or suite stands for all.
BranchSearch SearchBranches(const history::Timeline& timeline, const StreamId& wanted,
                            const history::SearchWords& words);

}  // namespace tcid::gate
