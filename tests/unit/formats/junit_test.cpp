#include <gmock/gmock.h>

#include "made_up_drops.h"
#include "text/dates.h"

namespace tcid::formats {
namespace {

using testing::HasSubstr;

// Valid until the next call.
Case OnlyCase(const std::string& attributes, const std::string& children = "") {
  static Report report;
  report = ParseDrop(SuiteXml(fmt::format("<testcase {}>{}</testcase>", attributes, children))).value();
  return CaseAt(report, 0);
}

Fault XmlFault(const std::string& xml) { return ParseDrop(xml, "a.xml", DropKind::kXml).error().fault; }

TEST(Junit, TheWorstChildDecidesTheStatus) {
  EXPECT_EQ(OnlyCase("name='a'", "<skipped/><error/><failure/>").status, Status::kError);
  EXPECT_EQ(OnlyCase("name='a' status='disabled'", "<failure/>").status, Status::kFailed);
  EXPECT_EQ(OnlyCase("name='a' result='suppressed'").status, Status::kSkipped);
  EXPECT_EQ(OnlyCase("name='a'", "<warning/><rerunFailure/>").status, Status::kPassed);
}

TEST(Junit, ATestThatCtestCouldNotStartIsAnError) {
  EXPECT_EQ(OnlyCase("name='a' status='notrun'", "<skipped message='Unable to find executable'/>").status,
            Status::kError);
}

TEST(Junit, NamesAreUnescapedAndForbiddenCharactersReplaced) {
  EXPECT_EQ(OnlyCase("name='&lt;&#233;&#x1F600;&amp;lt; &#0;&#x1B;&#27;\x1b\xFF &nbsp'").name,
            "<é😀&lt; \uFFFD\uFFFD\uFFFD\uFFFD\uFFFD &nbsp");
}

TEST(Junit, ALatinLabelIsBelievedUnlessAMarkSaysOtherwise) {
  const std::string declaration = "<?xml version='1.0' encoding='ISO-8859-1'?>";
  EXPECT_EQ(CaseAt(ParseDrop(declaration + SuiteXml("<testcase name='\xE9'/>")).value(), 0).name, "é");
  EXPECT_EQ(CaseAt(ParseDrop("\xEF\xBB\xBF" + declaration + SuiteXml("<testcase name='é'/>")).value(), 0).name, "é");
}

TEST(Junit, AnyDeclaredEncodingIsRead) {
  const auto name_in = [](const std::string& encoding, const std::string& name) {
    const std::string xml = SuiteXml("<testcase name='" + name + "'/>");
    return std::string(CaseAt(ParseDrop("<?xml version='1.0' encoding='" + encoding + "'?>" + xml).value(), 0).name);
  };
  EXPECT_EQ(name_in("windows-1252", "\x80"), "€");
  EXPECT_EQ(name_in("Shift_JIS", "\x93\xFA"), "日");
  for (const char* wrong : {"utf-16", "US-ASCII", "no-such-encoding"}) EXPECT_EQ(name_in(wrong, "é"), "é") << wrong;
}

TEST(Junit, OnlyARawBracketInAnAttributeIsRefused) {
  EXPECT_EQ(OnlyCase("name='&lt;a>'", R"(<!-- <a b="<"> --><failure><![CDATA[]] <a b="<">]]></failure>)").name, "<a>");
  EXPECT_EQ(XmlFault(R"(<testsuite><![CDATA[]]]><a b='">' c="<"/></testsuite>)"), Fault::kMalformed);
}

TEST(Junit, ABadTimeCostsOnlyTheTime) {
  EXPECT_EQ(OnlyCase("name='a' time='1,234.5'").seconds, 1234.5);
  EXPECT_EQ(OnlyCase("name='a' time='1,5'").seconds, 1.5);
  for (const char* time : {"-1", "NaN", "inf", "soon", ""}) {
    EXPECT_EQ(OnlyCase(fmt::format("name='a' time='{}'", time)).seconds, std::nullopt) << time;
  }
}

TEST(Junit, TheEarliestZonedTimestampDatesTheFile) {
  const auto report = ParseDrop(
      "<testsuites timestamp='2020-01-01T00:00:00'><testsuite timestamp='2026-03-01T10:00:00+02:00'/>"
      "<testsuite timestamp='2026-03-01T09:00:00Z'/></testsuites>");
  EXPECT_EQ(text::FormatTime(report->header.timestamp.value()), "2026-03-01T08:00:00Z");
}

TEST(Junit, ATimestampWithoutAZoneIsKeptApart) {
  const auto report = ParseDrop("<testsuite timestamp='2026-03-01T10:00:00.123456'/>");
  EXPECT_EQ(report->header.timestamp, std::nullopt);
  EXPECT_EQ(text::FormatTime(report->header.local_timestamp.value()), "2026-03-01T10:00:00Z");
}

TEST(Junit, AHeaderThatClaimsFailuresAloneIsSuspect) {
  EXPECT_TRUE(ParseDrop("<testsuite failures='1'><testcase name='a'/></testsuite>")->suspect);
  EXPECT_FALSE(ParseDrop("<testsuite tests='9'><testcase name='a'/></testsuite>")->suspect);
}

TEST(Junit, EachKindOfBadFileHasItsFault) {
  EXPECT_EQ(XmlFault(" \n"), Fault::kTruncated);
  EXPECT_EQ(XmlFault("<testsuite><testcase name='a'/>"), Fault::kTruncated);
  EXPECT_EQ(XmlFault("<testsuite><a></b></testsuite>"), Fault::kMalformed);
  EXPECT_EQ(XmlFault("<testsuite/><testsuite/>"), Fault::kMalformed);
  EXPECT_EQ(XmlFault("<testsuite name='<'/>"), Fault::kMalformed);
  EXPECT_EQ(XmlFault("<!DOCTYPE a [<!ENTITY b 'c'>]><testsuite/>"), Fault::kMalformed);
  EXPECT_EQ(XmlFault("<html><body>502</body></html>"), Fault::kMalformed);
  EXPECT_EQ(XmlFault("<coverage><packages/></coverage>"), Fault::kForeign);
  EXPECT_EQ(XmlFault("<coverage><packages>"), Fault::kForeign);
}

TEST(Junit, ARawBracketIsRefusedInAnAttributeAndNowhereElse) {
  for (const char* bad : {R"(<a b="x > <y"/>)", R"(<a b='"' c="'" d='<'/>)", R"(<!-- ' --><a b="<"/>)"}) {
    EXPECT_EQ(XmlFault(SuiteXml(bad)), Fault::kMalformed) << bad;
  }
  for (const char* good : {R"(<a b="&lt;>">it's "</a><a/>)", R"(<!-- <a b="< -->)", R"(<a><![CDATA[<a b="<]]></a>)"}) {
    EXPECT_TRUE(ParseDrop(SuiteXml(good))) << good;
  }
}

TEST(Junit, ACharacterThatXmlForbidsIsReplacedWhereverItStands) {
  for (const std::size_t padding : {0, 200, 255, 256, 700}) {
    for (const std::string& character : {std::string(1, '\0'), std::string("&#0;"), std::string("&#x01b;")}) {
      const std::string xml = SuiteXml(std::string(padding, ' ') + "<testcase name='a" + character + "b'/>");
      EXPECT_EQ(CaseAt(ParseDrop(xml + std::string(padding, ' ')).value(), 0).name, "a\uFFFDb") << padding;
    }
  }
  EXPECT_EQ(CaseAt(ParseDrop(SuiteXml("<testcase name='a&#xD800;b'/>")).value(), 0).name, "a\uFFFD\uFFFD\uFFFDb");
}

TEST(Junit, ARefusalNamesTheLimit) {
  std::string deep;
  for (int level = 0; level < 100'000; ++level) deep += "<testsuite>";
  EXPECT_THAT(ParseDrop(deep).error().message, HasSubstr("limit of 256 levels"));
  EXPECT_THAT(ParseDrop(SuiteXml("<testcase name='" + std::string(70'000, 'x') + "'/>")).error().message,
              HasSubstr("limit of 65536 bytes"));
}

}  // namespace
}  // namespace tcid::formats
