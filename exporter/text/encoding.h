#pragma once

#include <string>
#include <string_view>

namespace tcid::text {

inline constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";

// What bytes are taken for when they have no byte-order mark and do not look like UTF-16.
enum class Fallback { kUtf8, kWindows1252 };

// A file's bytes as UTF-8 without a byte-order mark. Bytes that claim to be UTF-8 pass unchecked and are not copied.
std::string Transcode(std::string bytes, Fallback fallback = Fallback::kUtf8);

// Replaces each byte that is not part of valid UTF-8 with U+FFFD.
std::string RepairUtf8(std::string bytes);

// Appends U+FFFD if `code` is not a character.
void AppendUtf8(char32_t code, std::string& out);

// Valid UTF-8 with no control characters: those become visible escapes such as \n and \x1b.
// Fit for a log line or a terminal.
std::string Printable(std::string_view text);

}  // namespace tcid::text
