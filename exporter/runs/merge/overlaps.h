#pragma once

#include <map>
#include <span>
#include <vector>

#include "runs/merge/same_test.h"

namespace tcid::runs {

// Which of a run's files ran the same tests.
class Overlaps {
 public:
  // Call it with the tests of each id.
  void Add(std::span<const TestRecords> tests);

  // Whether most of what the file ran was run by no other file of its platform and attempt.
  bool IsShard(const JunitFile& file) const;

  // The files that have the same tests, although their paths name no platform, shard or attempt that would explain it.
  std::vector<Ambiguity> Ambiguities() const;

 private:
  struct Shared {
    std::size_t tests = 0;
    std::size_t failed_in_first = 0;
    std::size_t failed_in_second = 0;
    bool merged = false;  // They count as one test each.
    bool disagree = false;
  };

  static std::string HowTheyAreRead(const JunitFile& first, const JunitFile& second, const Shared& shared);

  std::map<std::pair<const JunitFile*, const JunitFile*>, Shared> pairs_;
  std::map<const JunitFile*, std::size_t> also_ran_elsewhere_;
};

}  // namespace tcid::runs
