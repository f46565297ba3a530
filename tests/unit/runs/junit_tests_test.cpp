// Which JUnit records are one test. All reports here are made up.

#include <gmock/gmock.h>

#include <random>

#include "made_up_drops.h"
#include "seeded.h"
#include "text/random_parts.h"
#include "text/strings.h"

namespace tcid::runs {
namespace {

// A pytest suite that started at that minute, on a runner of its own.
std::string Pytest(std::string_view outcomes, int minute) {
  return fmt::format(
      "<testsuite name='pytest' hostname='fv-az{0}-71' timestamp='2026-03-01T10:{0:02}:00Z'>{1}</testsuite>", minute,
      CasesXml(outcomes));
}

std::string Suites(const std::string& suites) { return "<testsuites>" + suites + "</testsuites>"; }

struct ReportFile {
  std::string path;
  std::string xml;
};

tcid::Run RunOfReports(const std::vector<ReportFile>& files) {
  std::vector<RunPart> parts;
  parts.reserve(files.size());
  for (const auto& [path, xml] : files) {
    parts.push_back({.report = StoredReport(xml), .path = path, .place = sources::PlaceWithinRun(path)});
  }
  return MergeParts(std::move(parts));
}

// The counts, the flaky tests if there are any, whether the files can be read in two ways, and the failing ids.
std::string Merged(const std::vector<ReportFile>& files) {
  Counts counts = Counts::Zero();
  int flaky = 0;
  std::string failing;
  const tcid::Run run = RunOfReports(files);
  for (const ModelResult& model : run.models) {
    counts += model.counts;
    flaky += model.flaky;
    for (const auto& [id, message] : FailuresOf(model)) failing += "; " + id;
  }
  return Tally(counts) + (flaky > 0 ? fmt::format(", {} flaky", flaky) : "") +
         (run.ambiguities.empty() ? "" : ", ambiguous") + failing;
}

TEST(JunitNames, WhatIsRememberedOfATestIsNotUsedWhenAnythingElseDecidesItsName) {
  const auto part = [](const std::string& suite, const std::string& record, const char* pattern = nullptr) {
    RunPart made{.report = StoredReport(SuiteXml(record, suite))};
    if (pattern != nullptr) made.model_pattern.emplace(pattern);
    return made;
  };
  const std::string failure = "<testcase name='a.b'><failure/></testcase>";
  const std::vector<std::pair<RunPart, std::string>> expected{
      {part("s", failure), "s a.b"},
      {part("other", failure), "other a.b"},
      {part("s", failure, R"((?P<model>\w)\.)"), "a a.b"},
      {part("s", failure, R"(\.(?P<model>\w))"), "b a.b"},
      {part("pytest", failure), "pytest a.b"},
      {part("pytest", "<testcase name='a.b'><error/></testcase>"), "a.b a.b"},
      {part("s", "<testcase name='a.b' file='models/bert/t.py'><failure/></testcase>"), "bert a.b"},
      {part("s", "<testcase name='t[at 0x7f1e389960f0]'><failure/></testcase>"), "s t[at 0x…]"}};
  JunitNames names;
  for (int round = 0; round < 3; ++round) {
    for (const auto& [file, model_and_id] : expected) {
      const ModelResult model = Merge({file}, {}, TestTexts(), names).models.at(0);
      EXPECT_EQ(model.name + " " + FailuresOf(model).begin()->first, model_and_id) << round;
    }
  }
}

TEST(JunitCopies, ACopyCountsOnceAndIsExplained) {
  const std::vector<ReportFile> files{{"junit.xml", Pytest("PF", 1)}, {"backup/junit.xml", Pytest("PF", 1) + "\n"}};
  EXPECT_EQ(Merged(files), "1/1/0/0; m.T::t1");
  EXPECT_THAT(RunOfReports(files).notes,
              testing::ElementsAre("backup/junit.xml is not counted: it is a copy of junit.xml."));
}

TEST(JunitCopies, AMergedReportBesideItsPartsCountsOnce) {
  const ReportFile a{"a.xml", Pytest("PF", 1)};
  const ReportFile b{"b.xml", Pytest("--PP", 2)};
  EXPECT_EQ(Merged({a, b, {"all.xml", Suites(a.xml + b.xml)}}), "3/1/0/0; m.T::t1");
  EXPECT_EQ(Merged({a, {"all.xml", Suites(a.xml + b.xml)}}), "3/1/0/0; m.T::t1");
  EXPECT_EQ(Merged({a, b, {"all.xml", SuiteXml(CasesXml("PFPP"), "merged")}}), "3/1/0/0; m.T::t1");
}

TEST(JunitCopies, AMergedMatrixKeepsItsCells) {
  const ReportFile a{"py311/junit.xml", Pytest("PF", 1)};
  const ReportFile b{"py312/junit.xml", Pytest("PP", 2)};
  EXPECT_EQ(Merged({a, b, {"all.xml", SuiteXml(CasesXml("PF") + CasesXml("PP"))}}), "3/1/0/0; m.T::t1 [py311]");
}

TEST(JunitCopies, EqualResultsOfAnotherTimeOrPlatformAreNoCopy) {
  EXPECT_EQ(Merged({{"a/junit.xml", Pytest("PP", 1)}, {"b/junit.xml", Pytest("PP", 2)}}), "4/0/0/0");
  EXPECT_EQ(Merged({{"linux/junit.xml", Pytest("PP", 1)}, {"macos/junit.xml", Pytest("PP", 1)}}), "4/0/0/0");
}

TEST(JunitAttempts, ALaterAttemptReplacesItsOwnJobOnly) {
  EXPECT_EQ(Merged({{"shard-1-attempt-1/j.xml", Pytest("PFSS", 1)},
                    {"shard-2-attempt-1/j.xml", Pytest("SSPF", 2)},
                    {"shard-2-attempt-2/j.xml", Pytest("SSPP", 3)}}),
            "3/1/0/0, 1 flaky; m.T::t1");
}

TEST(JunitAttempts, APassAndAFailureInEitherOrderAreAFlake) {
  EXPECT_EQ(Merged({{"j.xml", Pytest("FPF", 1)}, {"attempt-2/j.xml", Pytest("PFF", 2)}}), "2/1/0/0, 2 flaky; m.T::t2");
}

TEST(JunitAttempts, WhatOnlyTheEarlierAttemptHadIsGone) {
  const std::string broken = SuiteXml("<testcase name='m'><error message='collection failure'/></testcase>");
  EXPECT_EQ(Merged({{"attempt-1/j.xml", broken}, {"attempt-2/j.xml", Pytest("PP", 2)}}), "2/0/0/0");
}

TEST(JunitAttempts, AnAttemptOfTheFailuresKeepsTheOtherResults) {
  EXPECT_EQ(Merged({{"attempt-1/j.xml", Pytest("PFF", 1)},
                    {"attempt-2/j.xml", Pytest("-PF", 2)},
                    {"attempt-3/j.xml", Pytest("--P", 3)}}),
            "3/0/0/0, 2 flaky");
}

TEST(JunitAttempts, HashedNamesAreMatchedByTheirTests) {
  EXPECT_EQ(Merged({{"attempt-1/r-9f86d081.xml", Pytest("PF", 1)},
                    {"attempt-1/r-60303ae2.xml", Pytest("--PP", 2)},
                    {"attempt-2/r-fd61a03a.xml", Pytest("PP", 3)}}),
            "4/0/0/0, 1 flaky");
}

TEST(JunitRetries, AFileThatIsNamedARetryHasTheSameTests) {
  EXPECT_EQ(Merged({{"z.xml", Pytest("PFF", 1)}, {"rerun.xml", Pytest("-PF", 2)}}), "2/1/0/0, 1 flaky; m.T::t2");
  EXPECT_EQ(Merged({{"z.xml", Pytest("PF", 1)}, {"retry-1.xml", Pytest("-F", 2)}, {"retry-2.xml", Pytest("SP", 3)}}),
            "2/0/0/0, 1 flaky");
  EXPECT_EQ(Merged({{"a.xml", Pytest("PF", 1)}, {"b.xml", Pytest("--F", 2)}, {"rerun/junit.xml", Pytest("PPP", 3)}}),
            "3/0/0/0, 2 flaky");
}

TEST(JunitRetries, AFileThatOnlyLooksLikeOneHidesNothingAndIsReported) {
  EXPECT_EQ(Merged({{"z.xml", Pytest("PF", 1)}, {"b.xml", Pytest("-P", 2)}}), "2/1/0/0, ambiguous; m.T::t1 [z]");
}

TEST(JunitRetries, AFolderThatIsAboutRetriesIsNone) {
  EXPECT_EQ(Merged({{"core/j.xml", Pytest("PF", 1)}, {"retry-policy/j.xml", Pytest("PP", 2)}}),
            "3/1/0/0; m.T::t1 [core]");
}

TEST(JunitRetries, ARetryBelongsToItsOwnCell) {
  EXPECT_EQ(
      Merged(
          {{"mysql/j.xml", Pytest("PF", 1)}, {"sqlite/j.xml", Pytest("PF", 2)}, {"sqlite/retry.xml", Pytest("-P", 3)}}),
      "3/1/0/0, 1 flaky; m.T::t1 [mysql]");
}

TEST(JunitRetries, APassElsewhereHidesNoFailure) {
  EXPECT_EQ(Merged({{"a/j.xml", Pytest("PFP", 1)}, {"b/j.xml", Pytest("PPS", 2)}}), "4/1/1/0; m.T::t1 [a]");
  EXPECT_EQ(Merged({{"a/j.xml", Pytest("PFP", 1)}, {"b/j.xml", Pytest("PP", 2)}}), "4/1/0/0; m.T::t1 [a]");
  EXPECT_EQ(Merged({{"a/j.xml", Pytest("F", 1)}, {"b/j.xml", Pytest("P", 2)}}), "1/1/0/0; m.T::t0 [a]");
  EXPECT_EQ(Merged({{"gpu.xml", Pytest("PF", 1)}, {"cpu.xml", Pytest("-P", 2)}}), "2/1/0/0; m.T::t1 [gpu]");
  EXPECT_EQ(Merged({{"all.xml", Pytest("PF", 2)}, {"smoke.xml", Pytest("-P", 1)}}),
            "2/1/0/0, ambiguous; m.T::t1 [all]");
}

TEST(JunitShards, ATestThatOneShardRanIsNotSkipped) {
  EXPECT_EQ(Merged({{"s1.xml", Pytest("PPSSS", 1)}, {"s2.xml", Pytest("SSFPS", 2)}, {"s3.xml", Pytest("SSSSS", 3)}}),
            "3/1/1/0; m.T::t2");
}

TEST(JunitShards, EachCellOfAMatrixHasItsOwn) {
  EXPECT_EQ(Merged({{"a/shard-1.xml", Pytest("PS", 1)},
                    {"a/shard-2.xml", Pytest("SF", 2)},
                    {"b/shard-1.xml", Pytest("SP", 3)},
                    {"b/shard-2.xml", Pytest("PS", 4)}}),
            "3/1/0/0; m.T::t1 [a]");
}

TEST(JunitShards, ASkipInAnotherCellStays) {
  EXPECT_EQ(Merged({{"a/j.xml", Pytest("PPPS", 1)}, {"b/j.xml", Pytest("PPSS", 2)}}), "5/0/3/0");
  EXPECT_EQ(Merged({{"linux.xml", Pytest("PS", 1)}, {"windows.xml", Pytest("SP", 2)}}), "2/0/2/0");
}

TEST(JunitShards, AModuleThatNoShardCollectsIsOneError) {
  const std::string broken = "<testcase name='m.broken'><error message='collection failure'/></testcase>";
  EXPECT_EQ(Merged({{"1.xml", SuiteXml(broken + CasesXml("P"))}, {"2.xml", SuiteXml(broken + CasesXml("-P"))}}),
            "2/0/0/1; m.broken");
}

std::string Spec(std::string_view hostname, std::string_view outcomes) {
  return fmt::format("<testsuite name='a.spec.ts' hostname='{}'>{}</testsuite>", hostname,
                     CasesXml(outcomes, "a.spec.ts"));
}

TEST(JunitIds, HaveTheBrowserHoweverManyThereAre) {
  EXPECT_EQ(Merged({{"r.xml", Spec("Pixel 5", "F")}}), "0/1/0/0; a.spec.ts::t0 [Pixel 5]");
  EXPECT_EQ(Merged({{"r.xml", Suites(Spec("edge", "P") + Spec("Pixel 5", "F"))}}), "1/1/0/0; a.spec.ts::t0 [Pixel 5]");
}

TEST(JunitIds, NeverHaveTheRunnersName) {
  EXPECT_EQ(Merged({{"r.xml", "<testsuites name='vitest tests'>" + Spec("oak", "F") + "</testsuites>"}}),
            "0/1/0/0; a.spec.ts::t0");
  EXPECT_EQ(Merged({{"r.xml", Spec("fv-az412-93", "F")}}), "0/1/0/0; a.spec.ts::t0");
  EXPECT_EQ(Merged({{"r.xml", Suites(Pytest("P", 1) + Pytest("F", 2))}}), "1/1/0/0; m.T::t0 #2");
}

TEST(JunitIds, UseTheSuiteItsParentsAndItsFile) {
  const auto in = [](const char* name, const std::string& inner) { return SuiteXml(inner, name); };
  EXPECT_EQ(Merged({{"r.xml", Suites(in("a", CasesXml("P")) + in("b", CasesXml("F")))}}), "1/1/0/0; m.T::t0 [b]");
  EXPECT_EQ(Merged({{"r.xml", Suites(in("a", in("x", CasesXml("P"))) + in("b", in("x", CasesXml("F"))))}}),
            "1/1/0/0; m.T::t0 [b]");
  const auto cypress = [&](const std::string& spec, std::string_view outcomes) {
    return Suites("<testsuite name='Root Suite' file='" + spec + "'/>" + in("page", CasesXml(outcomes)));
  };
  EXPECT_EQ(Merged({{"r-9f86d081.xml", cypress("a.cy.js", "P")}, {"r-60303ae2.xml", cypress("b.cy.js", "F")}}),
            "1/1/0/0; m.T::t0 [b.cy.js]");
}

TEST(JunitIds, UseTheCellButNoHashDateOrShard) {
  const auto failing_in = [](const std::string& path, const std::string& other) {
    const std::string merged = Merged({{path, Pytest("F", 1)}, {other, Pytest("P", 2)}});
    return merged.substr(merged.find("m.T::t0") + sizeof "m.T::t0" - 1);
  };
  EXPECT_EQ(failing_in("junit-ubuntu-22.04-3.11.xml", "junit-ubuntu-22.04-3.12.xml"), " [3.11-ubuntu-22.04]");
  EXPECT_EQ(failing_in("node-18/r-9f86d081.xml", "node-20/r-60303ae2.xml"), " [node-18]");
  EXPECT_EQ(failing_in("django-4/shard-2/j.xml", "django-5/shard-1/j.xml"), " [django-4-shard]");
  EXPECT_EQ(failing_in("mysql-2026-03-01.xml", "sqlite-2026-03-01.xml"), " [mysql]");
  EXPECT_EQ(failing_in("r-fd61a03a.xml", "r-60303ae2.xml"), "");
  EXPECT_EQ(failing_in("123e4567-e89b-12d3-a456-426614174000.xml", "023e4567-e89c-12d4-b456-426614174001.xml"), "");
}

TEST(JunitIds, NodeTestsOfOneNameAreDifferentTests) {
  EXPECT_EQ(Merged({{"r.xml", Suites(CasesXml("F", "test") + CasesXml("P", "test"))}}), "1/1/0/0; test::t0");
}

TEST(JunitIds, LoseAddressesAndTemporaryFolders) {
  const std::vector<std::pair<std::string, std::string>> same{
      {"t[<Rule object at 0x7f1e389960f0>]", "t[<Rule object at 0x000001D4A1B2C3D0>]"},
      {"t[<Mock id='140234567890123'>]", "t[<Mock id='139934567890555'>]"},
      {"TestA/&{0xc000012345}", "TestA/&{0x14000126000}"},
      {"[1] a.Rule@6d06d69c, [B@1b6d3586", "[1] a.Rule@7852e922, [B@4554617"},
      {"T$$Lambda$41/0x0000000800c0b000@4f3f5b24", "T$$Lambda$44/0x0000000800c0c1f8@15aeb7ab"},
      {"t[/tmp/pytest-of-ci/pytest-3/popen-gw1/t0/a]", "t[/tmp/pytest-of-ci/pytest-12/popen-gw0/t0/a]"},
      {"t[/tmp/tmpabcdefgh/a.txt]", "t[/tmp/tmp_x81k2qz/a.txt]"},
      {"t[/var/folders/zz/x1/T/junit123456/a]", "t[/var/folders/ab/y2/T/junit99/a]"},
      {R"(t[C:\Temp\jest-aB3xYz\a])", R"(t[C:\Temp\jest-Qw9rty\a])"},
  };
  for (const auto& [a, b] : same) EXPECT_EQ(text::WithoutRandomParts(a), text::WithoutRandomParts(b));
  for (const char* id : {"t[0xdeadbeef]", "t[0xffffffff00000000]", "t[bob@facade.com]", "t[/tmp/a.txt]", "t[id=7]"}) {
    EXPECT_EQ(text::WithoutRandomParts(id), id);
  }
}

std::string Failing(std::string_view name, std::string_view message = "Failed") {
  return fmt::format("<testcase classname='p' name='{}'><failure message='{}'/></testcase>", name, message);
}

TEST(JunitSubtests, AParentIsCountedButNotListed) {
  EXPECT_EQ(Merged({{"r.xml", SuiteXml(Failing("TestA") + Failing("TestA/b") + Failing("TestA/b/c", "a.go:6: no") +
                                       Failing("TestAB"))}}),
            "0/4/0/0; p::TestA/b/c; p::TestAB");
  EXPECT_EQ(Merged({{"r.xml", SuiteXml("<failure message='1 subtest failed'/>" + Failing("b"))}}), "0/1/0/1; p::b");
}

TEST(JunitSubtests, AParentWithAFailureOfItsOwnIsListed) {
  EXPECT_EQ(Merged({{"r.xml", SuiteXml(Failing("TestA", "a.go:9: no") + Failing("TestA/b", "a.go:6: no"))}}),
            "0/2/0/0; p::TestA; p::TestA/b");
  EXPECT_EQ(Merged({{"r.xml", SuiteXml(Failing("GET /a") + Failing("GET /a/1"))}}), "0/2/0/0; p::GET /a; p::GET /a/1");
}

// The simple model: a failure stays unless its own job has another attempt, and the test passed in that.
TEST(JunitRecords, MergingNeverLosesAFailure) {
  EXPECT_TRUE(HoldsFor(300, [](unsigned seed) {
    constexpr std::array kJobs{"junit.xml",   "a/junit.xml", "b/junit.xml",    "linux/unit.xml", "macos/unit.xml",
                               "shard-1.xml", "shard-2.xml", "r-9f86d081.xml", "again.xml"};
    constexpr std::size_t kTests = 4;
    std::mt19937 random(seed);
    const auto some_outcomes = [&random] {
      std::string outcomes;
      while (outcomes.size() < kTests) outcomes += "PPFS-"[random() % 5];
      return outcomes;
    };
    std::vector<ReportFile> files;
    std::array<bool, kTests> must_fail{};
    std::array<bool, kTests> has_failed{};
    const bool has_attempts = random() % 2 == 0;
    for (const std::string job : kJobs) {
      // Files whose names do not tell them apart are one job, so only those that do are run twice.
      if (random() % 2 == 0 || (has_attempts && !text::Contains(job, "/"))) continue;
      const std::string first = some_outcomes();
      const std::string second = has_attempts && random() % 2 == 0 ? some_outcomes() : "";
      files.push_back({job, Pytest(first, static_cast<int>(files.size()))});
      if (!second.empty()) files.push_back({"attempt-2/" + job, Pytest(second, static_cast<int>(files.size()))});
      for (std::size_t test = 0; test < kTests; ++test) {
        const std::string both{first[test], second.empty() ? '-' : second[test]};
        has_failed.at(test) |= text::Contains(both, "F");
        must_fail.at(test) |= text::Contains(both, "F") && !text::Contains(both, "P");
      }
    }
    RC_PRE(!files.empty());
    std::ranges::shuffle(files, random);
    const std::string merged = Merged(files);
    for (std::size_t test = 0; test < kTests; ++test) {
      const bool fails = text::Contains(merged, fmt::format("m.T::t{}", test));
      RC_ASSERT(fails == must_fail.at(test));
      RC_ASSERT(fails || !has_failed.at(test) || text::Contains(merged, "flaky"));
    }
  }));
}

TEST(JunitIds, CallsThatGradleNumbersAreDifferentTests) {
  EXPECT_EQ(Merged({{"r.xml", SuiteXml("<testcase classname='m.T' name='[1] a'><failure/></testcase>"
                                       "<testcase classname='m.T' name='[1] a'/>",
                                       "m.T")}}),
            "1/1/0/0; m.T::[1] a");
}

// One job runs all the tests. The same results must come from shards with earlier attempts, retries and copies.
TEST(JunitRecords, HowARunIsSpreadOverFilesChangesNothing) {
  EXPECT_TRUE(HoldsFor(100, [](unsigned seed) {
    std::mt19937 random(seed);
    const std::size_t shards = 2 + random() % 3;
    std::string whole(4 * shards, 'P');
    for (std::size_t index = shards; index < whole.size(); ++index) whole[index] = "PPFS"[random() % 4];
    const char others = "-S"[random() % 2];
    std::vector<ReportFile> files;
    int minute = 0;
    for (std::size_t shard = 0; shard < shards; ++shard) {
      std::string own = whole;
      for (std::size_t index = 0; index < own.size(); ++index)
        own[index] = index % shards == shard ? own[index] : others;
      const auto add = [&](int attempt, const char* name, const std::string& outcomes) {
        files.push_back({fmt::format("shard-{}/attempt-{}/{}.xml", shard, attempt, name), Pytest(outcomes, ++minute)});
      };
      if (random() % 2 == 0) add(1, "junit", own);
      add(2, "junit", own);
      if (random() % 2 == 0) files.push_back({fmt::format("copy-{}.xml", shard), files.back().xml});
      std::ranges::replace_if(
          own, [](char outcome) { return outcome != 'F'; }, '-');
      if (random() % 2 == 0) add(2, "junit-retry", own);
    }
    std::ranges::shuffle(files, random);
    RC_ASSERT(Merged(files) == Merged({{"junit.xml", Pytest(whole, 0)}}));
  }));
}

}  // namespace
}  // namespace tcid::runs
