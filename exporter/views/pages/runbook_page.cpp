#include <md4c-html.h>

#include "runbooks.h"
#include "text/strings.h"
#include "views/pages/parts.h"

namespace tcid::views {

Html Literal::AsMarkdown() const {
  std::string html;
  const auto append = [](const MD_CHAR* text, MD_SIZE size, void* out) {
    static_cast<std::string*>(out)->append(text, size);
  };
  md_html(markup_, static_cast<MD_SIZE>(std::string_view(markup_).size()), append, &html,
          MD_FLAG_TABLES | MD_FLAG_NOHTML, 0);

  // Each second-level heading gets the anchor that it has on GitHub, so that one link serves for both.
  constexpr std::string_view kHeading = "<h2>";
  for (std::size_t at = html.find(kHeading); at != std::string::npos; at = html.find(kHeading, at)) {
    const std::string_view title = text::Before(std::string_view(html).substr(at + kHeading.size()), "<");
    html.replace(at, kHeading.size(), fmt::format(R"(<h2 id="{}">)", text::Lowercase(title)));
  }
  return Html(std::move(html));
}

Page RunbookPage(const PageRequest& request) {
  static const Html kRunbooks = Literal(kRunbooksMarkdown).AsMarkdown();
  return WholePage(request, "Runbooks", kRunbooks);
}

}  // namespace tcid::views
