#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "results/report.h"

namespace tcid::formats {

// Whether the text after FAILED, ERROR or PASSED starts with a test id, and is not the next line of some message.
bool StartsWithTestId(std::string_view row);

// Builds a job from the rows of pytest's short summary, which are what collated reports and report folders hold.
// The rows must outlive it.
class SummaryRows {
 public:
  // `row` is the text after the status: "id - message", or for skips "[3] file:line: reason".
  void Add(Status status, std::string_view row, int count);

  // A subtest's failure. Its test counts as failed once, although pytest 9 lists it as passed.
  void AddSubtestFailure(std::string_view row);

  // Fills in the counts and the names of the report's last job. Returns how many passes turned out to have a failed
  // subtest.
  int MoveInto(Report& report) &&;

 private:
  void AddFailure(Status status, std::string_view row, int count);

  Counts counts_ = Counts::Zero();
  std::vector<std::string_view> passes_;
  std::map<std::string, int, std::less<>> skips_;
  std::map<std::pair<std::string, Status>, std::string> failures_;  // With their messages.
  std::set<std::string_view> with_failed_subtests_;
};

}  // namespace tcid::formats
