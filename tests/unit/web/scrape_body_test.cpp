#include "web/scrape_body.h"

#include <gtest/gtest.h>
#include <zlib.h>

#include "web/pages/html.h"

namespace tcid::web {
namespace {

// What the first gzip member holds. Empty unless it is sound and nothing follows it.
std::string OnlyMemberOf(const Response& response) {
  std::string gzip;
  for (const auto& piece : response.body) gzip += *piece;
  std::string text(1 << 20, '\0');
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(gzip.data()),
                  .avail_in = static_cast<uInt>(gzip.size()),
                  .next_out = reinterpret_cast<Bytef*>(text.data()),
                  .avail_out = static_cast<uInt>(text.size())};
  inflateInit2(&stream, MAX_WBITS + 16);
  const bool sound = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_in == 0;
  inflateEnd(&stream);
  return sound ? text.substr(0, stream.total_out) : "";
}

TEST(ScrapeBody, AnyTailJoinsTheSameGzipMember) {
  std::string runs;
  for (unsigned line = 0; line < 30'000; ++line) runs += std::to_string(line * 2654435761U) + "\n";
  for (const std::string& text : {runs, std::string()}) {
    for (const std::size_t size : {1, 65'535, 65'536, 140'000}) {
      const std::string tail(size, 't');
      EXPECT_TRUE(OnlyMemberOf(ScrapeBody(text).Gzipped(tail)) == text + tail) << text.size() << " + " << size;
    }
  }
}

TEST(Markup, EscapesEverythingButMarkup) {
  EXPECT_EQ(Markup("<b title=\"{}\">{}{}</b>", "\"><x", Markup("<i>{}</i>", 3), "&{}\xFF\x1b").str(),
            "<b title=\"&#34;&#62;&#60;x\"><i>3</i>&#38;{}\uFFFD\\x1b</b>");
}

TEST(Markup, OnlyWebAddressesBecomeLinks) {
  EXPECT_FALSE(OutsideLink("HTTPS://ci.example/1", "job").empty());
  for (const char* url : {"javascript:alert(1)//https://x", " https://x", "//x", "data:text/html,x", ""}) {
    EXPECT_TRUE(OutsideLink(url, "job").empty()) << url;
  }
}

}  // namespace
}  // namespace tcid::web
