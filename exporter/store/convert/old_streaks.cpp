// Reads the open streaks out of the state of the analysis, which schema 3 kept in place of the runs that had expired.
// Most of that state is of no use now, and is described only as far as is needed to step over it.

#include <cereal/types/memory.hpp>
#include <cereal/types/tuple.hpp>

#include "store/convert/old_blobs.h"
#include "store/packing.h"

namespace tcid::store::convert {
namespace {

constexpr std::string_view kReleasedStateLayout = "0e3db497510be1d4cd81e42af768045f6bbf465228963cac141756a93fb424a0";

struct OldMark : RunMark {};
using OldSharedMark = std::shared_ptr<const OldMark>;

struct OldTest {
  std::string test;
  GpuMode mode = GpuMode::kUnknown;
  std::tuple<Status, bool> status_and_is_module;
  std::string outcomes;  // A letter for each run: P for a pass, and F or M for a failure.
  OldSharedMark last_good;
  OldSharedMark first_bad;
  bool new_test = false;
  std::tuple<std::optional<int>, bool, std::uint8_t> break_known_issue_and_cause;
  std::optional<Verdict> verdict;
};

using OldSteadySize = std::tuple<int, Time, std::optional<Counts>>;
using OldErrorJump = std::tuple<int, int, int, OldSharedMark>;
using OldSize = std::tuple<std::vector<Counts>, std::optional<Counts>, OldMark, OldSteadySize, std::uint8_t, Time,
                           std::array<int, 5>, Time, OldErrorJump>;
using OldMode = std::tuple<std::string, OldSharedMark, bool, bool, std::vector<std::array<std::uint32_t, 3>>>;
using OldBreak = std::tuple<OldMark, std::optional<OldMark>, std::vector<std::string>, int, bool, bool, std::uint64_t,
                            std::string, GpuMode, std::array<int, 3>, std::array<bool, 3>>;
using OldUsualTime = std::tuple<std::array<std::uint16_t, 15>, std::uint8_t>;
using OldSlowStreak = std::tuple<OldMark, std::vector<std::int32_t>, bool, std::string>;
using OldTimes = std::tuple<std::vector<std::tuple<std::uint64_t, OldUsualTime, std::uint8_t>>,
                            std::map<std::uint64_t, OldSlowStreak>, OldUsualTime, OldSlowStreak, std::int64_t>;

struct OldModel {
  OldSize size;
  std::vector<OldTest> tests;
  std::tuple<std::array<OldMode, 3>, std::vector<OldBreak>, bool, std::map<std::string, std::vector<int>>, OldTimes>
      rest;
};

TCID_STORED_FIELDS(OldMark, it.time, it.commit, it.id)
TCID_STORED_FIELDS(OldTest, it.test, it.mode, it.status_and_is_module, it.outcomes, it.last_good, it.first_bad,
                   it.new_test, it.break_known_issue_and_cause, it.verdict)
TCID_STORED_FIELDS(OldModel, it.size, it.tests, it.rest)

}  // namespace

std::vector<OldStreak> ReadOldStreaks(std::string_view layout, std::string_view blob) {
  if (layout != kReleasedStateLayout) return {};
  const std::string bytes = ReadOldBlob(blob).bytes;
  Unpacker unpacker(bytes);
  int runs = 0;
  std::vector<OldSharedMark> recent_runs;
  std::map<std::string, OldModel> models;
  unpacker(runs, recent_runs, models);

  std::vector<OldStreak> streaks;
  for (const auto& [name, model] : models) {
    for (const OldTest& test : model.tests) {
      const std::size_t last_result = test.outcomes.find_last_of("PFM");
      if (last_result == std::string::npos || test.outcomes[last_result] == 'P' || !test.first_bad) continue;
      streaks.push_back({name, test.test, test.mode, *test.first_bad,
                         test.last_good ? std::optional<RunMark>(*test.last_good) : std::nullopt, test.new_test,
                         test.verdict});
    }
  }
  return streaks;
}

}  // namespace tcid::store::convert
