#include <gmock/gmock.h>

#include "made_up_drops.h"
#include "scratch_folder.h"

namespace tcid::formats {
namespace {

void ExpectUnsupported(const std::string& bytes, const std::string& format) {
  const Result<Report> report = ParseDrop(bytes);
  ASSERT_FALSE(report);
  EXPECT_EQ(report.error().fault, Fault::kUnsupported) << report.error().message;
  EXPECT_THAT(report.error().message, testing::HasSubstr(format));
}

TEST(UnsupportedFormats, AreNamed) {
  ExpectUnsupported("<TestRun xmlns='urn:made-up'><Results/></TestRun>", "TRX");
  ExpectUnsupported("<test-run><test-suite>", "NUnit 3");
  ExpectUnsupported("<test-results/>", "NUnit 2");
  ExpectUnsupported("<assemblies/>", "xUnit.net");
  ExpectUnsupported("<assembly total='3'/>", "xUnit.net");
  ExpectUnsupported(R"({"results": {"tool": {"name": "jest"}, "tests": []}})", "CTRF");
  ExpectUnsupported("{\"Action\":\"run\",\"Package\":\"p\"}\n{\"Action\":\"pass\",\"Package\":\"p\"}\n", "go test");
  ExpectUnsupported("1..1\nok 1\n", "TAP");
}

TEST(UnsupportedFormats, AreNotRejectedWhenCut) {
  for (const char* bytes : {"", "<?xml", R"({"results": {)"}) {
    EXPECT_EQ(ParseDrop(bytes, "a", DropKind::kOtherResults).error().fault, Fault::kUnsupported) << bytes;
  }
}

TEST(UnsupportedFormats, AreNotConfusedWithUnrelatedFiles) {
  for (const char* bytes : {"<coverage/>", "<assembly><id>bin</id></assembly>", R"({"results": {"tests": 3}})",
                            R"({"results": [1]})", "ok then"}) {
    EXPECT_EQ(ParseDrop(bytes).error().fault, Fault::kForeign) << bytes;
  }
}

TEST(UnsupportedFormats, OtherProjectsReportsAreNamed) {
  const char* corpus = std::getenv("TCID_CORPUS");
  if (corpus == nullptr || !std::filesystem::exists(corpus)) GTEST_SKIP() << "TCID_CORPUS names no folder";
  const std::map<std::string, std::string> formats{{"trx", "TRX"},          {"nunit3", "NUnit 3"},
                                                   {"xunit2", "xUnit.net"}, {"ctrf", "CTRF"},
                                                   {"tap", "TAP"},          {"go-test-json", "go test"}};
  for (const auto& [folder, format] : formats) {
    for (const auto& file : std::filesystem::directory_iterator(std::filesystem::path(corpus) / "formats" / folder)) {
      SCOPED_TRACE(file.path());
      ExpectUnsupported(FileBytes(file.path()), format);
    }
  }
}

}  // namespace
}  // namespace tcid::formats
