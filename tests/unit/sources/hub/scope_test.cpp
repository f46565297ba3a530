#include "sources/hub/scope.h"

#include <gmock/gmock.h>

#include "text/dates.h"

namespace tcid::sources::hub {
namespace {

using testing::ElementsAre;

std::vector<std::string> FoldersAmong(const std::vector<std::string>& names, int days) {
  std::vector<Node> root;
  for (const std::string& name : names) root.push_back({name, "d"});
  Listing listing;
  std::vector<std::string> chosen;
  for (const Node& node : ChooseFolders(root, {}, days, text::ParseDate("2026-03-10").value(), listing)) {
    chosen.push_back(node.path);
  }
  return chosen;
}

std::vector<std::string> FilesAmong(const std::vector<std::string>& paths, config::Layout layout) {
  std::vector<Node> nodes;
  for (const std::string& path : paths) nodes.push_back({path, "f", 1, true});
  std::vector<std::string> chosen;
  for (const Entry& entry : ChooseFiles(nodes, "2026-03-01", {.layout = layout}, {}).entries) {
    chosen.push_back(entry.path);
  }
  return chosen;
}

TEST(HubScope, KeepsTheLastDaysNewestFirst) {
  EXPECT_THAT(FoldersAmong({"2026-03-08", "2026-03-10", "docs", "2026-03-07", "2026-03-10", "../2026-03-09"}, 3),
              ElementsAre("2026-03-10", "2026-03-08"));
}

TEST(HubScope, ACiThatStoppedKeepsItsLastDays) {
  EXPECT_THAT(FoldersAmong({"2025-01-01", "2025-01-02", "2025-01-03"}, 2), ElementsAre("2025-01-03", "2025-01-02"));
}

TEST(HubScope, AFolderInTheFutureDisplacesNoDay) {
  EXPECT_THAT(FoldersAmong({"2062-03-10", "2026-03-10"}, 1), ElementsAre("2062-03-10", "2026-03-10"));
}

TEST(HubScope, LayoutDecidesBetweenTheDayAndItsRuns) {
  const std::string daily = "2026-03-01/ci_results_run_models_gpu/model_results.json";
  const std::string run = "2026-03-01/runs/1-2/ci_results_run_models_gpu/model_results.json";
  EXPECT_THAT(FilesAmong({daily, run}, config::Layout::kDate), ElementsAre(daily));
  EXPECT_THAT(FilesAmong({daily, run}, config::Layout::kRuns), ElementsAre(run));
  EXPECT_THAT(FilesAmong({daily, run, daily}, config::Layout::kAuto), ElementsAre(run, daily));
}

TEST(HubScope, LeavesOutPathsThatLeadElsewhere) {
  EXPECT_THAT(FilesAmong({"2026-03-01/../model_results.json", "/2026-03-01/model_results.json",
                          "2026-03-02/model_results.json", "2026-03-01/.cache/model_results.json"},
                         config::Layout::kAuto),
              testing::IsEmpty());
}

TEST(HubScope, AFileOverTheLimitIsKnownFromTheListing) {
  const Listing listing =
      ChooseFiles({{"2026-03-01/model_results.json", "f", 11, true}}, "2026-03-01", {}, {.file_size = 10});
  ASSERT_EQ(listing.entries.size(), 1);
  EXPECT_EQ(listing.entries[0].problem.value().fault, Fault::kOverLimit);
}

}  // namespace
}  // namespace tcid::sources::hub
