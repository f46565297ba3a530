#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/config.h"
#include "results/report.h"
#include "results/streak_row.h"
#include "store/sqlite.h"

// Readers for the blobs of schemas 1 to 3. Each throws StoreError on damaged bytes.
namespace tcid::store::convert {

struct OldBlob {
  int layout = 0;  // 1 to 3. A store of a later schema can hold blobs of an earlier layout.
  std::string bytes;
};

OldBlob ReadOldBlob(std::string_view blob);

// As a parser would give it.
Report ReadOldReport(std::string_view blob);
ReportHeader ReadOldHeader(std::string_view blob);
config::Source ReadOldSource(std::string_view blob);

// A test that was failing when retention removed the runs before it.
struct OldStreak {
  std::string model;
  std::string test;
  GpuMode mode = GpuMode::kUnknown;
  RunMark first_bad;
  std::optional<RunMark> last_good;
  bool new_test = false;
  std::optional<Verdict> verdict;
};

// From a row of retention_cuts. Empty for a state in a layout that no release wrote.
std::vector<OldStreak> ReadOldStreaks(std::string_view layout, std::string_view blob);

// Takes the tables of schema 1 or 2 to schema 3, within the caller's transaction.
void BringToSchema3(Database& database, int version);

}  // namespace tcid::store::convert
