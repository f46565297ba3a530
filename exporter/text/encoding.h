#pragma once

#include <string>
#include <string_view>

// Text inside the program is valid UTF-8. These functions make it so, and each takes at most 2 GiB.
namespace tcid::text {

inline constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";

// A file's text, without its byte-order mark. The mark tells the encoding. Without one it is `encoding`, or UTF-8 if
// ICU does not know that name. Bytes that do not fit the encoding are replaced.
std::string Decode(std::string bytes, const std::string& encoding = "UTF-8");

// Replaces whatever is not valid UTF-8 with U+FFFD.
std::string RepairUtf8(std::string bytes);

// Text that is safe in a terminal, a log line or a page. Control characters, and the invisible characters that can
// hide or reorder text, become visible escapes such as \n, \x1b and \u202e.
std::string Printable(std::string_view text);

}  // namespace tcid::text
