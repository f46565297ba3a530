#pragma once

#include <string>
#include <vector>

#include "gate/verdict.h"
#include "runs/ordering.h"

// The stored runs of branches that are not tracked. They are in no timeline, and are read only when asked for.
// Each function may throw StoreError.
namespace tcid::gate {

struct UntrackedStream {
  StreamId id;
  store::RunRows rows;
  runs::RunOrder order;                   // It has a run, and points to the rows.
  std::vector<std::string> unread_newer;  // For a person: files of a newer run, of which nothing could be read.
};

// Empty for a tracked branch.
std::vector<UntrackedStream> UntrackedStreamsOf(const history::Timeline& timeline, const std::string& branch);

struct JudgedRun {
  RunMark run;
  SuiteVerdict verdict;
};

// The base is the query's, else the one that came with the upload, else the run that was the latest at that time.
JudgedRun JudgeStoredRun(const history::Timeline& timeline, const StreamId& stream, const runs::OrderedRun& run,
                         BaselineQuery query, Extent extent);

}  // namespace tcid::gate
