#include <gmock/gmock.h>

#include "made_up_drops.h"
#include "runs/merge/junit_model.h"

namespace tcid::runs {
namespace {

using testing::ElementsAre;

std::vector<std::string> FailingIds(const ModelResult& model) {
  std::vector<std::string> ids;
  for (const auto& [id, message] : FailuresOf(model)) ids.push_back(id);
  return ids;
}

std::string ToyResults(const std::string& entry) { return R"({"models_toy": )" + entry + "}"; }

TEST(Merge, TheResultsFileGivesTheCountsAndCollatedReportsTheLoneError) {
  const tcid::Run run =
      RunOfFiles({ToyResults(ResultsEntry(7)), CollatedReport("toy", {"passed a.py::t", "error a.py::e"})});
  EXPECT_EQ(Tally(run.models.at(0).counts), "7/0/0/1");
  EXPECT_EQ(Tally(run.models.at(0).by_mode.single), "1/0/0/1");
  EXPECT_EQ(run.info.at("commit"), "abc1234");
}

TEST(Merge, CollatedReportsAloneAreSummedOverModes) {
  const tcid::Run run =
      RunOfFiles({CollatedReport("toy", {"passed a.py::t"}), CollatedReport("toy", {"failed a.py::t"}, "multi")});
  EXPECT_EQ(Tally(run.models.at(0).counts), "1/1/0/0");
}

TEST(Merge, ALaterReportOnTheSameJobReplacesTheEarlier) {
  const tcid::Run run =
      RunOfFiles({CollatedReport("toy", {"failed a.py::t"}), CollatedReport("toy", {"passed a.py::t"})});
  EXPECT_EQ(Tally(run.models.at(0).counts), "1/0/0/0");
}

TEST(Merge, ALaterAttemptWinsWhateverTheOrderAndMakesItsFixesFlaky) {
  const auto attempt = [](int number, const std::vector<std::string>& rows) {
    return RunPart{
        .report = StoredReport(CollatedReport("toy", rows)), .suite = "models", .place = {.attempt = number}};
  };
  const tcid::Run run =
      MergeParts({attempt(2, {"passed a.py::t", "failed a.py::u"}), attempt(1, {"failed a.py::t", "failed a.py::u"})});
  EXPECT_EQ(Tally(run.models.at(0).counts), "1/1/0/0");
  EXPECT_EQ(run.models.at(0).flaky, 1);
}

TEST(Merge, ResultsFilesOfDifferentGpuModesAddUp) {
  const Report report = StoredReport(ToyResults(ResultsEntry(7)));
  const tcid::Run run = MergeParts({{.report = report, .suite = "models", .place = {.mode = GpuMode::kSingle}},
                                    {.report = report, .suite = "models", .place = {.mode = GpuMode::kMulti}}});
  EXPECT_EQ(Tally(run.models.at(0).counts), "14/0/0/0");
}

TEST(Merge, CutIdsBecomeOneOrYieldToTheWholeOnes) {
  const std::string results = ToyResults(ResultsEntry(0, {"a.py::t[a", "a.py::t[a", "a.py::late"}));
  EXPECT_THAT(FailingIds(RunOfFiles({results}).models.at(0)), ElementsAre("a.py::late", "a.py::t[a"));
  const tcid::Run both =
      RunOfFiles({results, CollatedReport("toy", {"failed a.py::t[a b] - KeyError", "failed a.py::t[a c]"})});
  EXPECT_THAT(FailingIds(both.models.at(0)), ElementsAre("a.py::late", "a.py::t[a b]", "a.py::t[a c]"));
  EXPECT_EQ(FailuresOf(both.models.at(0)).at("a.py::t[a b]"), "KeyError");
  EXPECT_EQ(FailuresOf(both.models.at(0)).at("a.py::t[a c]"), "ValueError: no");
}

TEST(Merge, RepeatedJunitRecordsFollowTheSourcesPolicy) {
  const std::string retried =
      SuiteXml("<testcase classname='m' name='t'><failure/></testcase><testcase classname='m' name='t'/>");
  const auto tally = [&](config::Duplicates policy) {
    return Tally(RunOfFiles({retried}, {.duplicates = policy}).models.at(0).counts);
  };
  EXPECT_EQ(tally(config::Duplicates::kWorst), "0/1/0/0");
  EXPECT_EQ(tally(config::Duplicates::kLast), "1/0/0/0");
  EXPECT_EQ(tally(config::Duplicates::kEach), "1/1/0/0");
  EXPECT_EQ(RunOfFiles({retried}).models.at(0).flaky, 1);
}

TEST(Merge, OnlyWantedPropertiesBecomeLabels) {
  const tcid::Run run =
      RunOfFiles({SuiteXml("<properties><property name='Git-Commit' value='abc'/><property name='torch'>2.9</property>"
                           "<property name='token' value='secret'/></properties>")});
  EXPECT_THAT(run.info, ElementsAre(testing::Pair("commit", "abc"), testing::Pair("torch_version", "2.9")));
}

std::string DefaultModel(const std::string& classname, const std::string& name, std::string_view suite = "pytest",
                         Status status = Status::kPassed) {
  return ModelOf({.classname = classname, .name = name, .status = status}, Format::kJunit, suite, std::nullopt);
}

TEST(JunitModel, IsFoundBelowAModelsFolder) {
  EXPECT_EQ(DefaultModel("tests.models.bert.test_x.TestM", "test_a"), "bert");
  EXPECT_EQ(DefaultModel("test.modules.model.TinyLlama", "test_a"), "TinyLlama");
  EXPECT_EQ(DefaultModel("", "tests/models/bert/test_x.py", "pytest", Status::kError), "bert");
}

TEST(JunitModel, IsNotTakenFromAParameterOrATestsName) {
  EXPECT_EQ(DefaultModel("tests.test_hub", "test_load[org/models/bert]"), "tests.test_hub");
  EXPECT_EQ(DefaultModel("app.models", "test_save"), "app.models");
}

TEST(JunitModel, FallsBackToTheModuleOrTheSuite) {
  EXPECT_EQ(DefaultModel("tests.test_api.TestLogin.Inner", "test_a"), "tests.test_api");
  EXPECT_EQ(DefaultModel("", "tests.test_api", "pytest", Status::kError), "tests.test_api");
  EXPECT_EQ(DefaultModel("", "setUpClass (test_u.U)"), "test_u");
  EXPECT_EQ(DefaultModel("the cart adds an item", "x", "cart.spec.ts"), "cart.spec.ts");
  EXPECT_EQ(DefaultModel("smoke", "smoke", "(empty)"), "tests");
  EXPECT_EQ(StableSuiteName("test_u.T-20261225051544"), "test_u.T");
}

TEST(JunitModel, AUsersPatternSeesTheDottedId) {
  EXPECT_EQ(ModelOf({.classname = "a.model.Tiny", .name = "t"}, Format::kJunit, "",
                    text::Pattern("models?[./](?P<model>[^./]+)")),
            "Tiny");
}

}  // namespace
}  // namespace tcid::runs
