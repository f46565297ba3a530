// Collated reports and report folders, which both hold pytest's short summary.

#include <gmock/gmock.h>

#include "formats/transformers/artifact_name.h"
#include "made_up_drops.h"

namespace tcid::formats {
namespace {

Job CollatedJob(const std::vector<std::string>& rows, const std::string& model = "toy") {
  return ParseDrop(CollatedReport(model, rows)).value().jobs.at(0);
}

Result<Report> ReportFolder(std::optional<std::string> summary, std::optional<std::string> stats,
                            const std::string& path = "single-gpu_run_models_gpu_models_toy_test_reports") {
  return Parse({path, DropKind::kReportFolder, std::move(summary), std::move(stats)});
}

// "failed ID: MESSAGE", sorted.
std::vector<std::string> RecordsOf(const Report& report) {
  std::vector<std::string> records;
  for (std::size_t index = 0; index < report.records.size(); ++index) {
    const Case it = CaseAt(report, index);
    records.push_back(fmt::format("{} {}: {}", Name(it.status), it.name, it.message));
  }
  std::ranges::sort(records);
  return records;
}

std::string Identity(const Job& job) { return fmt::format("{}/{}/{}", job.suite, job.model, Name(job.mode)); }

TEST(Collated, AnIdEndsAtItsBracketEvenIfItHoldsTheSeparator) {
  const auto report = ParseDrop(
      CollatedReport("toy", {"failed a.py::t[x - y] - ValueError: a - b", "failed a.py::u[x - y]", "error b.py"}));
  EXPECT_THAT(
      RecordsOf(report.value()),
      testing::ElementsAre("error b.py: ", "failed a.py::t[x - y]: ValueError: a - b", "failed a.py::u[x - y]: "));
}

TEST(Collated, ALineOfSomeMessageIsNotATest) {
  EXPECT_EQ(
      Tally(CollatedJob({"failed a.py::t - boom", "error while loading the weights", "passed all checks"}).counts),
      "0/1/0/0");
}

TEST(Collated, ARowWithAnOddIdOrNoneStillCounts) {
  EXPECT_EQ(Tally(CollatedJob({"passed an odd title", "failed another one", "failed ", "failed "}).counts), "1/3/0/0");
}

TEST(Collated, AStatusThatWeDoNotKnowIsNotPassedOverInSilence) {
  const Report report = ParseDrop(CollatedReport("toy", {"FAILED a.py::t", "xfailed a.py::u"})).value();
  EXPECT_EQ(Tally(report.jobs.at(0).counts), "0/1/0/0");
  EXPECT_THAT(report.header.notes, testing::ElementsAre(testing::HasSubstr("xfailed")));
}

TEST(Collated, ASubprocessTestIsCountedOnceWithItsRealMessage) {
  const Report report =
      ParseDrop(CollatedReport("toy", {"failed a.py::t - Failed: (subprocess) x", "failed a.py::t - ValueError: no"}))
          .value();
  EXPECT_EQ(Tally(report.jobs.at(0).counts), "0/1/0/0");
  EXPECT_THAT(RecordsOf(report), testing::ElementsAre("failed a.py::t: ValueError: no"));
}

TEST(Collated, AMissingSummaryIsACrashAndNotATest) {
  const Job job = CollatedJob({"error Missing summary_short.txt in artifact x"});
  EXPECT_EQ(job.ending, JobEnding::kCrashed);
  EXPECT_EQ(Tally(job.counts), "0/0/0/0");
}

TEST(Collated, SkipsAreSummedByCountAndLineIsAnotherWordForTest) {
  const auto report = ParseDrop(R"({"results": [{"model": "toy", "results": [
      {"status": "skipped", "line": "[3] a.py:1: needs: gpu", "count": 3},
      {"status": "skipped", "test": "[2] b.py: needs: gpu", "count": 2}, {"status": null, "test": "x"}]}]})",
                                "collated_reports_multi-gpu_abc1234.json");
  const std::vector<Skip>& skips = report.value().jobs.at(0).skips;
  ASSERT_EQ(skips.size(), 1);
  EXPECT_EQ(std::pair(report->Text(skips[0].reason), skips[0].count), std::pair(std::string_view("needs: gpu"), 5));
  EXPECT_EQ(report->header.mode, GpuMode::kMulti);
  EXPECT_EQ(report->header.commit, "abc1234");
}

TEST(Collated, WhatPythonWritesInARowIsRead) {
  const auto parse = [](const std::string& field) {
    return ParseDrop(R"({"results": [{"model": "a", "results": []},)"
                     "\n"
                     R"({"model": "b", "results": [], "x": )" +
                     field + "}]}");
  };
  EXPECT_EQ(parse("NaN").value().jobs.size(), 2U);
  EXPECT_THAT(parse("nope").error().message, testing::HasSubstr("not valid JSON"));
  EXPECT_EQ(parse(std::string(99, '[') + std::string(99, ']')).error().fault, Fault::kOverLimit);
}

TEST(Collated, MangledNamesAreMended) {
  EXPECT_EQ(Identity(CollatedJob({}, "gpu_generation")), "models/generation/single");
  EXPECT_EQ(Identity(CollatedJob({}, "single-gpu_run_pipelines_torch_gpu")), "pipelines/pipelines/single");
  EXPECT_EQ(Identity(CollatedJob({}, "single-gpu_run_trainer_and_fsdp_gpu_fsdp")), "trainer/fsdp/single");
}

TEST(ReportFolder, ItsNameGivesTheSuiteTheModelAndTheMode) {
  EXPECT_EQ(Identity(JobNamedBy("multi-gpu_models_models_toy_test_reports")), "models/toy/multi");
  EXPECT_EQ(Identity(JobNamedBy("single-gpu_run_quantization_torch_gpu_quantization_bnb_test_reports_postfix_2")),
            "quantization/quantization_bnb/single");
  EXPECT_EQ(Identity(ReportFolder({}, {}, "r/multi-gpu_run_models_gpu_models/toy_test_reports")->jobs.at(0)),
            "models/toy/multi");
}

TEST(ReportFolder, WithoutASummaryTheJobWasKilled) {
  EXPECT_EQ(ReportFolder({}, {})->jobs.at(0).ending, JobEnding::kCrashed);
}

TEST(ReportFolder, CountsWhatPytestMeant) {
  const Report report =
      ReportFolder(
          "=== short test summary info ===\r\nPASSED a.py::sub\nPASSED a.py::ok\nSKIPPED [2] a.py:3: two\nlines\n"
          "XFAIL a.py::x - known\nXPASS a.py::y - known\nERROR a.py::e - RuntimeError: setup\n"
          "FAILED a.py::long - AssertionError: differ\n\nFAILED to converge\nPASSED b.py::quoted\n"
          "SUBFAILED(i=1) a.py::sub - no\nSUBFAILED[x y] (i=2) a.py::sub - no\n",
          "= 3 failed, 2 passed, 2 skipped, 1 xfailed, 1 xpassed, 1 error, 4 subtests passed in 75.20s (0:01:15) =")
          .value();
  const Job& job = report.jobs.at(0);
  EXPECT_EQ(Tally(job.counts), "1/2/2/1");
  EXPECT_EQ(job.seconds, 75.2);
  EXPECT_EQ(report.Text(job.skips.at(0).reason), "two\nlines");
  EXPECT_THAT(
      RecordsOf(report),
      testing::ElementsAre("error a.py::e: RuntimeError: setup",
                           "failed a.py::long: AssertionError: differ\n\nFAILED to converge\nPASSED b.py::quoted",
                           "failed a.py::sub: no", "passed a.py::ok: "));
}

TEST(ReportFolder, ColourCodesAreRemovedAndNothingElse) {
  const auto report = ReportFolder("\x1b[31mFAILED\x1b[0m a.py::\x1b[1;2mt\x1b[0m[\x1b[é]\n", {});
  EXPECT_EQ(CaseAt(report.value(), 0).name, "a.py::t[\x1b[é]");
}

TEST(ReportFolder, ASummaryThatLacksFailuresIsTruncated) {
  EXPECT_EQ(ReportFolder("FAILED a.py::t\n", "= 2 failed in 1s =").error().fault, Fault::kTruncated);
}

}  // namespace
}  // namespace tcid::formats
