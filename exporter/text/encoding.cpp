#include "text/encoding.h"

#include <fmt/core.h>
#include <simdjson.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <new>

namespace tcid::text {
namespace {

std::int32_t IcuLength(std::string_view bytes) {
  return static_cast<std::int32_t>(std::min<std::size_t>(bytes.size(), std::numeric_limits<std::int32_t>::max()));
}

icu::UnicodeString Characters(std::string_view bytes, const char* encoding) {
  icu::UnicodeString characters(bytes.data(), IcuLength(bytes), encoding);
  if (characters.isBogus() != 0) throw std::bad_alloc();
  return characters;
}

std::string ToUtf8(const icu::UnicodeString& characters) {
  std::string utf8;
  return characters.toUTF8String(utf8);
}

bool IsKnownEncoding(const std::string& name) {
  UErrorCode error = U_ZERO_ERROR;
  return icu::LocalUConverterPointer(ucnv_open(name.c_str(), &error)).isValid() != 0;
}

// Variation selectors are invisible too, but they only choose how the character before them is drawn, as in emoji.
bool IsHidden(UChar32 code) {
  const auto has = [code](UProperty property) { return u_hasBinaryProperty(code, property) != 0; };
  return u_iscntrl(code) != 0 || (has(UCHAR_DEFAULT_IGNORABLE_CODE_POINT) && !has(UCHAR_VARIATION_SELECTOR));
}

std::string EscapeOf(UChar32 code) {
  if (code == '\n') return "\\n";
  if (code <= 0xFF) return fmt::format("\\x{:02x}", code);
  return code <= 0xFFFF ? fmt::format("\\u{:04x}", code) : fmt::format("\\U{:08x}", code);
}

}  // namespace

std::string Decode(std::string bytes, const std::string& encoding) {
  UErrorCode error = U_ZERO_ERROR;
  std::int32_t mark_size = 0;
  const char* marked = ucnv_detectUnicodeSignature(bytes.data(), IcuLength(bytes), &mark_size, &error);
  const std::string name = marked != nullptr ? marked : encoding;
  bytes.erase(0, mark_size);
  if (name == "UTF-8" || !IsKnownEncoding(name)) return RepairUtf8(std::move(bytes));
  return ToUtf8(Characters(bytes, name.c_str()));
}

std::string RepairUtf8(std::string bytes) {
  return simdjson::validate_utf8(bytes) ? std::move(bytes) : ToUtf8(Characters(bytes, "UTF-8"));
}

std::string Printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  const icu::UnicodeString characters = Characters(text, "UTF-8");
  std::string printable;
  for (std::int32_t at = 0; at < characters.length(); at = characters.moveIndex32(at, 1)) {
    const UChar32 code = characters.char32At(at);
    printable += IsHidden(code) ? EscapeOf(code) : ToUtf8(icu::UnicodeString(code));
  }
  return printable;
}

}  // namespace tcid::text
