#include "web/scrape_body.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <new>

namespace tcid::web {
namespace {

constexpr const char* kExpositionType = "text/plain; version=0.0.4; charset=utf-8";

const Bytef* ZlibBytes(std::string_view text) { return reinterpret_cast<const Bytef*>(text.data()); }

std::uint32_t Crc(std::uint32_t so_far, std::string_view text) {
  return static_cast<std::uint32_t>(crc32_z(so_far, ZlibBytes(text), text.size()));
}

std::string StartGzip(std::string_view text) {
  constexpr int kLevel = 4;  // Higher levels take much longer for a few percent.
  constexpr int kGzipWindow = MAX_WBITS + 16;
  z_stream stream{};
  if (deflateInit2(&stream, kLevel, Z_DEFLATED, kGzipWindow, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  stream.next_in = ZlibBytes(text);
  stream.avail_in = static_cast<uInt>(text.size());
  std::string compressed;
  std::array<char, 32 << 10> buffer{};
  do {
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = buffer.size();
    deflate(&stream, Z_SYNC_FLUSH);
    compressed.append(buffer.data(), buffer.size() - stream.avail_out);
  } while (stream.avail_out == 0);
  deflateEnd(&stream);
  return compressed;
}

void AppendLittleEndian(std::size_t number, int bytes, std::string& out) {
  for (int i = 0; i < bytes; ++i) out += static_cast<char>(number >> (8 * i));
}

}  // namespace

ScrapeBody::ScrapeBody(std::string text)
    : text_(http::Share(std::move(text))), gzip_start_(http::Share(StartGzip(*text_))), crc_(Crc(0, *text_)) {}

http::Response ScrapeBody::Plain(std::string tail) const {
  return {.content_type = kExpositionType,
          .headers = {{"Vary", "Accept-Encoding"}},
          .body = {text_, http::Share(std::move(tail))}};
}

http::Response ScrapeBody::Gzipped(const std::string& tail) const {
  // Deflate's stored blocks hold bytes as they are: a flag for the last block, the length, and its complement.
  constexpr std::size_t kLargestBlock = 0xFFFF;
  std::string end;
  std::string_view rest = tail;
  do {
    const std::string_view block = rest.substr(0, kLargestBlock);
    rest.remove_prefix(block.size());
    end += static_cast<char>(rest.empty());
    AppendLittleEndian(block.size(), 2, end);
    AppendLittleEndian(~block.size(), 2, end);
    end += block;
  } while (!rest.empty());
  AppendLittleEndian(Crc(crc_, tail), 4, end);
  AppendLittleEndian(text_->size() + tail.size(), 4, end);
  return {.content_type = kExpositionType,
          .headers = {{"Vary", "Accept-Encoding"}, {"Content-Encoding", "gzip"}},
          .body = {gzip_start_, http::Share(std::move(end))}};
}

}  // namespace tcid::web
