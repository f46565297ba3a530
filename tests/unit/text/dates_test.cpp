#include "text/dates.h"

#include <gtest/gtest.h>

namespace tcid::text {
namespace {

using namespace std::chrono_literals;

TEST(Dates, AreReadYearFirstInTheUsualSpellings) {
  for (const char* text : {"2026-03-01", "2026_03_01", "2026.03.01", "2026/03/01", "20260301"}) {
    EXPECT_EQ(FormatDate(ParseDate(text).value()), "2026-03-01") << text;
  }
  for (const char* text : {"2026-02-30", "01-03-2026", "2026-03_01", "12345678", "latest", ""}) {
    EXPECT_FALSE(ParseDate(text)) << text;
  }
}

TEST(Dates, AreFoundInNamesButNotInLongerNumbers) {
  EXPECT_EQ(FindDate("nightly-2026-03-01.xml").value().text, "2026-03-01");
  EXPECT_EQ(FindDate("r_20260301").value().text, "20260301");
  EXPECT_EQ(FindDate("TEST-a.T-20260301020000.xml").value().text, "20260301");
  EXPECT_FALSE(FindDate("95-20260301123"));
}

TEST(Times, CountOnlyWithAZone) {
  for (const char* text : {"2026-03-01T12:00:00Z", "2026-03-01T21:00:00.25+09:00", "2026-03-01 12:00:00 UTC",
                           "2026-03-01T11:00:00-0100"}) {
    EXPECT_EQ(FormatTime(ParseZonedTime(text).value()), "2026-03-01T12:00:00Z") << text;
  }
  EXPECT_FALSE(ParseZonedTime("2026-03-01T12:00:00"));
  EXPECT_FALSE(ParseZonedTime("1970-01-01T00:00:00Z"));
}

TEST(Durations, NeedAUnitUnlessZero) {
  EXPECT_EQ(ParseDuration("1h30m"), 90min);
  EXPECT_EQ(ParseDuration("1.5 Hours"), 90min);
  EXPECT_EQ(ParseDuration("250ms"), 250ms);
  EXPECT_EQ(ParseDuration("0"), 0s);
  for (const char* text : {"30", "-1s", "1 fortnight", "", "99999y"}) EXPECT_FALSE(ParseDuration(text)) << text;
}

TEST(Durations, AreShownInTheirTwoLargestUnits) {
  EXPECT_EQ(FormatDuration(30h + 5min), "1d 6h");
  EXPECT_EQ(FormatDuration(45s + 3ms), "45s");
  EXPECT_EQ(FormatDuration(0s), "0s");
}

}  // namespace
}  // namespace tcid::text
