#include <gmock/gmock.h>

#include "made_up_drops.h"

namespace tcid::formats {
namespace {

using testing::HasSubstr;

Report OneEntry(const std::string& fields) { return ParseDrop(R"({"models_toy": {)" + fields + "}}").value(); }
Job OnlyEntry(const std::string& fields) { return OneEntry(fields).jobs.at(0); }

Job FlatEntry(const std::string& fields) {
  return ParseDrop("{" + fields + "}", "a/example_results.json").value().jobs.at(0);
}

TEST(ModelResults, AnOldFileKnowsNeitherSkipsNorErrors) {
  const Job job = OnlyEntry(R"("failed": {"PyTorch": {"single": 1}, "Flax": {"multi": 2}}, "success": 4)");
  EXPECT_EQ(Tally(job.counts), "4/3/?/?");
  EXPECT_EQ(job.by_mode.multi[Status::kFailed], 2);
}

TEST(ModelResults, AnOldTimeThatLostADigitMakesTheSumUnknown) {
  EXPECT_EQ(OnlyEntry(R"("failed": {}, "success": 1, "time_spent": "0:02:10, 1:00:00, ")").seconds, 3730);
  EXPECT_EQ(OnlyEntry(R"("failed": {}, "success": 1, "time_spent": "0:02:10, 7.31, ")").seconds, std::nullopt);
}

TEST(ModelResults, ADeviceWithoutALinkDidNotRunUnlessNoneHasOne) {
  const std::string counts = R"("failed": {"PyTorch": {"single": 0, "multi": 0}}, "success": 1, "job_link": )";
  EXPECT_EQ(Tally(OnlyEntry(counts + R"({"single": "https://ci.example/1"})").by_mode.multi), "?/?/?/?");
  EXPECT_EQ(Tally(OnlyEntry(counts + "{}").by_mode.multi), "?/0/?/?");
}

TEST(ModelResults, AFlatFileIsItsSuitesOneModelAndItsListOutranksItsCount) {
  const Job job = FlatEntry(R"("failed": {"single": 3}, "success": 9, "failures": {"single": [{"line": "a.py::t"}]})");
  EXPECT_EQ(job.suite + "/" + job.model, "examples/examples");
  EXPECT_EQ(Tally(job.counts), "9/1/?/?");
}

TEST(ModelResults, TheErrorFlagOfAFlatFileIsACrashOnlyIfNothingRan) {
  const std::string fields = R"("failed": {}, "failures": {}, "errors": 0, "error": true, "success": )";
  EXPECT_EQ(FlatEntry(fields + "0").ending, JobEnding::kCrashed);
  EXPECT_EQ(FlatEntry(fields + "5").ending, JobEnding::kFinished);
  EXPECT_EQ(Tally(FlatEntry(fields + "5").counts), "5/0/?/1");
}

TEST(ModelResults, OneBadEntryCostsOnlyItself) {
  for (const char* bad :
       {"7", R"({"failed": {}, "success": -1})", R"({"failed": {}, "success": 1e12})",
        R"({"failed": {}, "success": NaN})", R"({"failed": {"PyTorch": {"single": "x"}}, "success": 1})"}) {
    const auto report =
        ParseDrop(fmt::format(R"({{"models_a": {}, "models_b": {}, "version": 2}})", bad, ResultsEntry(5)));
    ASSERT_EQ(report.value().jobs.size(), 2U) << bad;
    EXPECT_EQ(report->jobs[0].ending, JobEnding::kMalformed) << bad;
    EXPECT_EQ(Tally(report->jobs[0].counts), "?/?/?/?") << bad;
    EXPECT_EQ(Tally(report->jobs[1].counts), "5/0/0/0") << bad;
  }
}

TEST(ModelResults, AFolderDoesNotHideTheModelOfTheSameName) {
  const auto report = ParseDrop(fmt::format(R"({{"models_cli": {0}, "cli": {0}, "utils": {0}}})", ResultsEntry(1)));
  std::vector<std::string> models;
  for (const Job& job : report.value().jobs) models.push_back(job.model);
  EXPECT_THAT(models, testing::UnorderedElementsAre("cli", "tests/cli", "utils"));
}

TEST(Json, WhatPythonWritesIsRead) {
  const Report report = OneEntry(R"("a": [NaN, -Infinity, 123456789012345678901234], "success": 2.0, "failed": {},)"
                                 R"("failures": {"single": [{"line": "NaN \ud83d \ud83d\ude00 \\ud800)"
                                 "\xFF\"}]}");
  EXPECT_EQ(Tally(report.jobs.at(0).counts), "2/1/?/?");
  EXPECT_EQ(CaseAt(report, 0).name, "NaN \uFFFD 😀 \\ud800\uFFFD");
}

TEST(Json, AFaultSaysWhereItIs) {
  EXPECT_EQ(ParseDrop(R"({"models_a": {}, "models_llama": {"succ)").error(),
            (Error{Fault::kTruncated, R"(ends in the middle of "models_llama" (byte 39))"}));
  EXPECT_THAT(ParseDrop("{\n\"a\": 1,\n}").error().message, HasSubstr("not valid JSON: "));
  EXPECT_THAT(ParseDrop("{\"a\":" + std::string(100'000, '[')).error().message, HasSubstr("limit of 64 levels"));
}

TEST(Json, OtherContentIsAFaultOnlyUnderAResultsName) {
  EXPECT_EQ(ParseDrop(R"({"bert": {"single-gpu": []}})").error().fault, Fault::kForeign);
  EXPECT_EQ(ParseDrop("{}", "model_results.json", DropKind::kResults).error().fault, Fault::kMalformed);
  EXPECT_THAT(ParseDrop("version https://git-lfs.github.com/spec/v1\n", "a", DropKind::kResults).error().message,
              HasSubstr("git lfs pull"));
}

TEST(ModelResults, HalfASurrogatePairIsReplacedAlsoInJsonThatIsOtherwisePlain) {
  for (const char* half : {R"(\ud83d)", R"(\udc00)"}) {
    const Report report = OneEntry(fmt::format(R"("success": 1, "failures": {{"single": ["a{}\u0041"]}})", half));
    EXPECT_EQ(CaseAt(report, 0).name, "a\uFFFDA") << half;
  }
}

}  // namespace
}  // namespace tcid::formats
