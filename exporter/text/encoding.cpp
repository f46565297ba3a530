#include "text/encoding.h"

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <cstring>

namespace tcid::text {
namespace {

using namespace std::string_view_literals;

enum class ByteOrder { kLittle, kBig };

constexpr char32_t kReplacement = 0xFFFD;

unsigned ByteAt(std::string_view text, std::size_t index) { return static_cast<unsigned char>(text[index]); }

char32_t UnitAt(std::string_view bytes, std::size_t at, std::size_t width, ByteOrder order) {
  char32_t unit = 0;
  for (std::size_t i = 0; i < width; ++i) {
    unit = (unit << 8) | ByteAt(bytes, at + (order == ByteOrder::kBig ? i : width - 1 - i));
  }
  return unit;
}

// UTF-16 or UTF-32, by the width of a code unit.
std::string FromWide(std::string_view bytes, std::size_t width, ByteOrder order) {
  std::string out;
  out.reserve(bytes.size() / width);
  for (std::size_t at = 0; at + width <= bytes.size(); at += width) {
    char32_t code = UnitAt(bytes, at, width, order);
    if (width == 2 && (code & 0xFC00) == 0xD800 && at + 4 <= bytes.size()) {
      if (const char32_t low = UnitAt(bytes, at + 2, 2, order); (low & 0xFC00) == 0xDC00) {
        code = 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
        at += 2;
      }
    }
    AppendUtf8(code, out);
  }
  return out;
}

std::string FromWindows1252(std::string_view bytes) {
  // 0x80 to 0x9F. Every other byte is its own code point.
  constexpr std::u16string_view kHigh = u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  static_assert(kHigh.size() == 32);
  std::string out;
  out.reserve(bytes.size());
  for (const unsigned char byte : bytes) AppendUtf8(byte >= 0x80 && byte < 0xA0 ? kHigh[byte - 0x80] : byte, out);
  return out;
}

// The length of the UTF-8 sequence that starts at `at`, or 0 if it is not valid.
std::size_t SequenceLength(std::string_view text, std::size_t at) {
  const unsigned lead = ByteAt(text, at);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = 2U + (lead >= 0xE0) + (lead >= 0xF0);
  if (at + length > text.size()) return 0;
  char32_t code = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((ByteAt(text, at + i) & 0xC0) != 0x80) return 0;
    code = (code << 6) | (ByteAt(text, at + i) & 0x3F);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  return overlong || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) ? 0 : length;
}

std::size_t FirstInvalid(std::string_view text, std::size_t at) {
  while (at < text.size()) {
    std::uint64_t word = 0;
    if (at + sizeof word <= text.size()) {
      std::memcpy(&word, text.data() + at, sizeof word);
      if ((word & 0x8080808080808080) == 0) {  // Eight ASCII bytes.
        at += sizeof word;
        continue;
      }
    }
    const std::size_t length = SequenceLength(text, at);
    if (length == 0) break;
    at += length;
  }
  return at;
}

}  // namespace

void AppendUtf8(char32_t code, std::string& out) {
  if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) code = kReplacement;
  const int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  constexpr std::array<unsigned, 4> kLead{0x00, 0xC0, 0xE0, 0xF0};
  out += static_cast<char>(kLead.at(following) | (code >> (6 * following)));
  for (int i = following - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

std::string Transcode(std::string bytes, Fallback fallback) {
  const std::string_view view = bytes;
  if (view.starts_with("\xEF\xBB\xBF")) return std::move(bytes.erase(0, 3));
  if (view.starts_with("\xFF\xFE\0\0"sv)) return FromWide(view.substr(4), 4, ByteOrder::kLittle);
  if (view.starts_with("\0\0\xFE\xFF"sv)) return FromWide(view.substr(4), 4, ByteOrder::kBig);
  if (view.starts_with("\xFF\xFE")) return FromWide(view.substr(2), 2, ByteOrder::kLittle);
  if (view.starts_with("\xFE\xFF")) return FromWide(view.substr(2), 2, ByteOrder::kBig);
  // Every format that we read starts with an ASCII character, which in UTF-16 has one zero byte.
  if (view.size() >= 2 && (view[0] == 0) != (view[1] == 0)) {
    return FromWide(view, 2, view[0] == 0 ? ByteOrder::kBig : ByteOrder::kLittle);
  }
  if (fallback == Fallback::kWindows1252) return FromWindows1252(view);
  return bytes;
}

std::string RepairUtf8(std::string bytes) {
  std::size_t invalid = FirstInvalid(bytes, 0);
  if (invalid == bytes.size()) return bytes;
  std::string out;
  std::size_t copied = 0;
  for (; invalid < bytes.size(); invalid = FirstInvalid(bytes, copied)) {
    out.append(bytes, copied, invalid - copied).append(kReplacementCharacter);
    copied = invalid + 1;
  }
  out.append(bytes, copied);
  return out;
}

std::string Printable(std::string_view text) {
  const std::string valid = RepairUtf8(std::string(text));
  std::string out;
  out.reserve(valid.size());
  for (std::size_t at = 0; at < valid.size(); ++at) {
    const unsigned byte = ByteAt(valid, at);
    if (byte == '\n') {
      out += "\\n";
    } else if (byte < 0x20 || byte == 0x7F) {
      out += fmt::format("\\x{:02x}", byte);
    } else if (byte == 0xC2 && ByteAt(valid, at + 1) < 0xA0) {  // Terminals obey the C1 controls too.
      out += fmt::format("\\x{:02x}", ByteAt(valid, ++at));
    } else {
      out += valid[at];
    }
  }
  return out;
}

}  // namespace tcid::text
