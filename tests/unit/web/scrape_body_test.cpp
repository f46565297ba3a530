#include "web/scrape_body.h"

#include <gtest/gtest.h>
#include <zlib.h>

namespace tcid::web {
namespace {

// What the first gzip member holds. Empty unless it is sound and nothing follows it.
std::string OnlyMemberOf(const http::Response& response) {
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

}  // namespace
}  // namespace tcid::web
