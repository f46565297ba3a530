#include "views/document/element.h"

#include <fmt/core.h>

#include "text/encoding.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::views {

Html::Html(std::string_view words) {
  constexpr std::string_view kSpecial = "&<>\"'\n\t\r";
  for (std::size_t at = words.find_first_of(kSpecial); at != words.npos; at = words.find_first_of(kSpecial)) {
    markup_ += text::Printable(words.substr(0, at));
    markup_ += words[at] < ' ' ? std::string(1, words[at]) : fmt::format("&#{};", static_cast<int>(words[at]));
    words.remove_prefix(at + 1);
  }
  markup_ += text::Printable(words);
}

Html::Html(std::string_view element, Attributes attributes, const Html& content) {
  markup_.append("<").append(element);
  for (const auto& [name, value] : attributes) {
    if (value.empty() || ((name == "href" || name == "action") && !IsSafeToLink(value))) continue;
    markup_.append(" ").append(name).append("=\"").append(Html(value).markup_).append("\"");
  }
  markup_.append(">");
  if (element != "input" && element != "br") markup_.append(content.markup_).append("</").append(element).append(">");
}

Html Html::Trusted(std::string markup) {
  Html html;
  html.markup_ = std::move(markup);
  return html;
}

// A browser takes "//host" and "/\host" for another site, also with a tab between the two.
bool IsSafeToLink(std::string_view url) {
  static const text::Pattern kWebAddress(R"((?i)https?://[^\x00-\x20]+)");
  if (url.empty() || url.starts_with('#')) return !url.empty();
  if (!url.starts_with('/')) return kWebAddress.MatchesWhole(url);
  return url.size() == 1 || !text::Contains("/\\\t\n\r", url.substr(1, 1));
}

}  // namespace tcid::views
