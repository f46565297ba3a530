#include "text/encoding.h"

#include <gtest/gtest.h>
#include <simdjson.h>

#include "seeded.h"
#include "text/strings.h"

namespace tcid::text {
namespace {

using namespace std::string_literals;

TEST(Decode, FollowsAByteOrderMark) {
  EXPECT_EQ(Decode("\xEF\xBB\xBF{}"), "{}");
  EXPECT_EQ(Decode("\xFF\xFE{\0\xE9\0=\xD8\0\xDE"s), "{é😀");
  EXPECT_EQ(Decode("\xFE\xFF\0{\0\xE9"s, "windows-1252"), "{é");
  EXPECT_EQ(Decode("\xFF\xFE\0\0{\0\0\0"s), "{");
}

TEST(Decode, UsesTheGivenEncodingWithoutOne) { EXPECT_EQ(Decode("<\x80\xE9\x9F", "windows-1252"), "<€éŸ"); }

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

TEST(Printable, ShowsWhatWouldHideOrReorderText) {
  // NOLINTNEXTLINE(misc-misleading-bidirectional)
  EXPECT_EQ(Printable("a\u202Eb\u2066\u200B\u2028\uFEFF\U000E0041"), R"(a\u202eb\u2066\u200b\u2028\ufeff\U000e0041)");
  EXPECT_EQ(Printable("שלום 日本 \u2714\uFE0F"), "שלום 日本 \u2714\uFE0F");
}

}  // namespace
}  // namespace tcid::text
