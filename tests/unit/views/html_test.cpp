#include "views/pages/html.h"

#include <gtest/gtest.h>

namespace tcid::views {
namespace {

TEST(Markup, EscapesEverythingButMarkup) {
  EXPECT_EQ(Markup("<b title=\"{}\">{}{}</b>", "\"><x", Markup("<i>{}</i>", 3), "&{}\xFF\x1b").str(),
            "<b title=\"&#34;&#62;&#60;x\"><i>3</i>&#38;{}\uFFFD\\x1b</b>");
}

TEST(Markup, ShowsWhatWouldReorderTextButKeepsLines) {
  // NOLINTNEXTLINE(misc-misleading-bidirectional)
  EXPECT_EQ(Markup("{}", "a\u202Eb\n\tc").str(), "a\\u202eb\n\tc");
}

TEST(Markup, OnlyWebAddressesBecomeLinks) {
  EXPECT_FALSE(OutsideLink("HTTPS://ci.example/1", "job").empty());
  for (const char* url : {"javascript:alert(1)//https://x", " https://x", "//x", "data:text/html,x", ""}) {
    EXPECT_TRUE(OutsideLink(url, "job").empty()) << url;
  }
}

}  // namespace
}  // namespace tcid::views
