#include "views/pages/html.h"

#include "text/encoding.h"
#include "text/pattern.h"

namespace tcid::views {

std::string Escaped(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'\n\t\r";
  std::string escaped;
  for (std::size_t at = text.find_first_of(kSpecial); at != text.npos; at = text.find_first_of(kSpecial)) {
    escaped += text::Printable(text.substr(0, at));
    escaped += text[at] < ' ' ? std::string(1, text[at]) : fmt::format("&#{};", static_cast<int>(text[at]));
    text.remove_prefix(at + 1);
  }
  return escaped + text::Printable(text);
}

Html OutsideLink(std::string_view url, std::string_view label) {
  static const text::Pattern kWebAddress(R"((?i)https?://[^\x00-\x20]+)");
  return kWebAddress.MatchesWhole(url) ? Markup(R"(<a href="{}" rel="noreferrer">{}</a>)", url, label) : Html();
}

}  // namespace tcid::views
