#include "views/pages/html.h"

#include <cctype>

#include "text/encoding.h"
#include "text/pattern.h"

namespace tcid::views {

std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text::RepairUtf8(std::string(text))) {
    if (c == '&' || c == '<' || c == '>' || c == '"' || c == '\'') {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else if (c >= 0 && c < ' ' && c != '\n' && c != '\t' && c != '\r') {
      escaped += text::Printable({&c, 1});
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string PercentEncoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char c : text) {
    const bool plain = (c < 0x80 && std::isalnum(c) != 0) || c == '-' || c == '_' || c == '.' || c == '~';
    encoded += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return encoded;
}

Html OutsideLink(std::string_view url, std::string_view label) {
  static const text::Pattern kWebAddress(R"((?i)https?://[^\x00-\x20]+)");
  return kWebAddress.MatchesWhole(url) ? Markup(R"(<a href="{}" rel="noreferrer">{}</a>)", url, label) : Html();
}

}  // namespace tcid::views
