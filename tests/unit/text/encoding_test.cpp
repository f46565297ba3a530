#include "text/encoding.h"

#include <gtest/gtest.h>
#include <simdjson.h>

#include "seeded.h"
#include "text/strings.h"

namespace tcid::text {
namespace {

using namespace std::string_literals;

TEST(Transcode, FollowsAByteOrderMark) {
  EXPECT_EQ(Transcode("\xEF\xBB\xBF{}"), "{}");
  EXPECT_EQ(Transcode("\xFF\xFE{\0\xE9\0=\xD8\0\xDE"s), "{é😀");
  EXPECT_EQ(Transcode("\xFE\xFF\0{\0\xE9"s, Fallback::kWindows1252), "{é");
  EXPECT_EQ(Transcode("\xFF\xFE\0\0{\0\0\0"s), "{");
}

TEST(Transcode, RecognisesUtf16WithoutOne) {
  EXPECT_EQ(Transcode("<\0x\0"s), "<x");
  EXPECT_EQ(Transcode("\0<\0x"s), "<x");
}

TEST(Transcode, ReadsWindows1252OnRequest) { EXPECT_EQ(Transcode("<\x80\xE9\x9F", Fallback::kWindows1252), "<€éŸ"); }

TEST(RepairUtf8, ReplacesOnlyWhatIsInvalid) {
  EXPECT_EQ(RepairUtf8("plain text, then é😀"), "plain text, then é😀");
  EXPECT_EQ(RepairUtf8("caf\xE9!"), "caf\uFFFD!");
  EXPECT_EQ(RepairUtf8("\xED\xA0\x80"), "\uFFFD\uFFFD\uFFFD");  // A surrogate.
  EXPECT_EQ(RepairUtf8("\xC0\x80"), "\uFFFD\uFFFD");            // An overlong zero.
}

TEST(RepairUtf8, AgreesWithAnIndependentValidator) {
  EXPECT_TRUE(HoldsFor(500, [](const std::string& bytes, unsigned char limit) {
    const std::string repaired = RepairUtf8(bytes);
    RC_ASSERT(simdjson::validate_utf8(repaired));
    RC_ASSERT((repaired == bytes) == simdjson::validate_utf8(bytes));
    RC_ASSERT(simdjson::validate_utf8(Abridge(repaired, limit)));
  }));
}

TEST(Printable, CannotBreakALineOrSteerATerminal) {
  EXPECT_EQ(Printable("a\nb\x1b[1m\xC2\x9Bé"), "a\\nb\\x1b[1m\\x9bé");
}

}  // namespace
}  // namespace tcid::text
