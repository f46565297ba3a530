#include "runs/run_plan.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "sources/selection.h"
#include "text/dates.h"
#include "text/strings.h"

namespace tcid::runs {
namespace {

using testing::ElementsAre;

std::string RunFolderOf(const std::string& path) { return sources::Place(path, {.hardware = "x"}).value().folder; }

TEST(Placement, ARunFolderIsNamedByADateOrANumber) {
  EXPECT_EQ(RunFolderOf("2026-03-01/shard-1/deep/a.xml"), "2026-03-01");
  EXPECT_EQ(RunFolderOf("ci/nightly-20260301/a.xml"), "ci/nightly-20260301");
  EXPECT_EQ(RunFolderOf("2026/03/01/a.xml"), "2026/03/01");
  EXPECT_EQ(RunFolderOf("build-123/4/a.xml"), "build-123");
  EXPECT_EQ(RunFolderOf("2026-03-01/run_7/a.xml"), "2026-03-01/run_7");
  EXPECT_EQ(RunFolderOf("2026-03-01/runs/95-19000000000/ci_results_x/a.json"), "2026-03-01/runs/95-19000000000");
  EXPECT_EQ(RunFolderOf("2026/build-1/a.xml"), "2026/build-1");
  EXPECT_EQ(RunFolderOf("build-7/unit-2026-03-01/a.xml"), "build-7");
  EXPECT_EQ(RunFolderOf("py311/shard-2/a.xml"), "");
}

TEST(Placement, APatternOverridesTheDefaults) {
  const config::Source source{.pattern = text::Pattern(R"((?P<hardware>\w+)/(?P<date>[^/]+)/(?P<gpu_mode>\w+)\.xml)")};
  const sources::Placement place = sources::Place("tpu/2026-03-01/multi.xml", source).value();
  EXPECT_EQ(fmt::format("{} {} {}", place.hardware, place.run_id, Name(place.mode)), "tpu 2026-03-01 multi");
  EXPECT_THAT(sources::Place("tpu/latest/multi.xml", source).error().message,
              testing::HasSubstr("not like 2026-03-01"));
}

TEST(Selection, TakesResultFilesByTheirExactNames) {
  for (const char* name : {"a/model_results.json", "model_results-2026-03-01.json", "kernels_results.json", "A.XML"}) {
    EXPECT_TRUE(sources::Select(name, {})) << name;
  }
  for (const char* name :
       {"model_results_extra.json", "new_failures.json", ".a.xml.Zx81Qp", "#a.xml#", "a.xml~", ".#a.xml"}) {
    EXPECT_FALSE(sources::Select(name, {})) << name;
  }
}

class Planning : public testing::Test {
 protected:
  // Files are taken to be written a minute apart, in the order in which they are added.
  FileVersion& Add(const std::string& path, int models = 10) {
    const auto id = std::ssize(files_) + 1;
    const bool junit = path.ends_with(".xml");
    const Format format = text::Contains(path, "collated") ? Format::kCollated : Format::kResults;
    return files_.emplace_back(FileVersion{
        .id = id,
        .source = "s",
        .path = path,
        .hash = static_cast<std::uint64_t>(id),
        .modified = *text::ParseDate("2026-06-01") + id * std::chrono::minutes(1),
        .header = {.format = junit ? Format::kJunit : format, .suites = {{junit ? "tests" : "models", models}}}});
  }

  // Each run as the numbers of its files.
  std::vector<std::string> Runs() {
    std::vector<std::string> runs;
    const RunPlan plan = PlanRuns(files_, {&source_, 1});
    for (const PlannedRun& run : plan.streams.begin()->second) {
      std::string& ids = runs.emplace_back();
      for (const RunFile& file : run.files) ids += std::to_string(file.version->id);
    }
    return runs;
  }

  config::Source source_{.name = "s", .hardware = "x"};
  std::vector<FileVersion> files_;
};

TEST_F(Planning, ALooseFileJoinsThePresentRunAndARewrittenOneStartsTheNext) {
  for (const char* path : {"a.xml", "b.xml", "left-over.xml", "a.xml", "b.xml", "b.xml"}) Add(path);
  EXPECT_THAT(Runs(), ElementsAre("123", "45", "6"));
}

TEST_F(Planning, ADateInALooseFilesNameOutranksItsArrival) {
  for (const char* path : {"a-2026-03-02.xml", "a-2026-03-01.xml", "b-2026-03-02.xml"}) Add(path);
  EXPECT_THAT(Runs(), ElementsAre("2", "13"));
}

TEST_F(Planning, RunsOfOneDayAreOrderedByNumberNotByName) {
  for (const char* path : {"2026-03-01/build-10/a.xml", "2026-03-01/build-9/a.xml"}) Add(path);
  EXPECT_THAT(Runs(), ElementsAre("2", "1"));
}

TEST_F(Planning, AZonedTimestampOutranksTheModificationTime) {
  Add("build-1/a.xml");
  Add("build-2/a.xml").header.timestamp = text::ParseDate("2026-01-01");
  EXPECT_THAT(Runs(), ElementsAre("2", "1"));
}

TEST_F(Planning, FoldersWithATimeOfDayAreOrderedByIt) {
  for (const char* path : {"2026-03-01_20-15-07/a.xml", "2026-03-01_8-45-30/a.xml"}) Add(path);
  EXPECT_THAT(Runs(), ElementsAre("2", "1"));
}

TEST_F(Planning, AReportFromABuildCacheDoesNotDateItsRun) {
  Add("build-1/b.xml").header.timestamp = text::ParseDate("2026-01-01");
  Add("build-2/a.xml").header.timestamp = text::ParseDate("2026-01-02");
  Add("build-3/a.xml").header.timestamp = text::ParseDate("2026-01-03");
  FileVersion& cached = Add("build-3/b.xml");
  cached.header = files_.front().header;
  cached.hash = files_.front().hash;
  EXPECT_THAT(Runs(), ElementsAre("1", "2", "34"));
}

TEST_F(Planning, ACopyOfARunFolderIsNoRun) {
  Add("2026-03-01/a.xml");
  Add("latest/a.xml").hash = 1;
  EXPECT_THAT(Runs(), ElementsAre("1"));
}

TEST_F(Planning, AForgottenRunFolderStaysForgottenWhateverLandsInIt) {
  Add("2026-03-01/a.xml");
  Add("2026-03-02/a.xml").forgotten = {"tests"};
  for (const char* path : {"2026-03-02/a.xml", "2026-03-02/late.xml"}) Add(path);
  EXPECT_THAT(Runs(), ElementsAre("1"));
}

TEST_F(Planning, AForgottenFileDoesNotMoveItsNeighbours) {
  Add("a.xml");
  Add("a.xml").forgotten = {"tests"};
  Add("b.xml");
  EXPECT_THAT(Runs(), ElementsAre("1", "3"));
}

TEST_F(Planning, TheDaysRunHasTheHighestIdUnlessItIsMuchSmallerOrUnfinished) {
  Add("2026-03-01/runs/100-999/model_results.json");
  Add("2026-03-01/runs/99-1000/model_results.json");
  Add("2026-03-01/runs/101-1001/model_results.json", 2);
  Add("2026-03-01/runs/102-1002/collated_reports.json");
  EXPECT_THAT(Runs(), ElementsAre("2"));
}

TEST_F(Planning, ASourceWithMostlyDateFoldersLeavesOutItsBranchRuns) {
  for (const char* folder : {"2026-03-01", "2026-03-02", "2026-03-02/runs/1-1", "2026-03-03/runs/2-2"}) {
    Add(std::string(folder) + "/model_results.json");
  }
  EXPECT_THAT(Runs(), ElementsAre("1", "2"));
  source_.layout = config::Layout::kRuns;
  EXPECT_THAT(Runs(), ElementsAre("3", "4"));
}

TEST_F(Planning, ASourceCanKeepOneGpu) {
  source_.gpu_name = "mi300";
  Add("2026-03-01/runs/1-1/collated_reports.json").header.gpu_name = "mi300";
  Add("2026-03-01/runs/2-2/collated_reports.json").header.gpu_name = "mi325";
  Add("2026-03-01/runs/3-3/model_results.json");
  Add("2026-03-03/runs/5-5/model_results.json");
  Add("2026-03-03/runs/6-6/collated_reports.json", 1).header.gpu_name = "mi300";
  Add("2026-03-02/runs/4-4/collated_reports.json").header.gpu_name = "mi325";
  EXPECT_THAT(Runs(), ElementsAre("1", "4"));
}

}  // namespace
}  // namespace tcid::runs
