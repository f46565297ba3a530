#include <fmt/core.h>
#include <md4c-html.h>

#include <algorithm>

#include "text/strings.h"
#include "views/embedded_files.h"
#include "views/questions/questions.h"
#include "views/site/frame.h"

// What to do about each alert: docs/runbooks.md, as it was when the exporter was built.
namespace tcid::views {
namespace {

// Each second-level heading gets the anchor that it has on GitHub, so that one link serves for both.
Html RunbooksHtml() {
  const std::string_view markdown = std::ranges::find(EmbeddedFiles(), "runbooks.md", &EmbeddedFile::name)->text;
  std::string html;
  const auto append = [](const MD_CHAR* text, MD_SIZE size, void* out) {
    static_cast<std::string*>(out)->append(text, size);
  };
  md_html(markdown.data(), static_cast<MD_SIZE>(markdown.size()), append, &html, MD_FLAG_TABLES | MD_FLAG_NOHTML, 0);
  constexpr std::string_view kHeading = "<h2>";
  for (std::size_t at = html.find(kHeading); at != std::string::npos; at = html.find(kHeading, at)) {
    const std::string_view title = text::Before(std::string_view(html).substr(at + kHeading.size()), "<");
    html.replace(at, kHeading.size(), fmt::format(R"(<h2 id="{}">)", text::Lowercase(title)));
  }
  return {"div", {{"class", "prose"}}, Html::Trusted(html)};
}

}  // namespace

Question RunbooksQuestion() {
  return {.page_path = "/runbooks", .takes = Question::Takes::kNothing, .page_reply = [](Asked& asked) {
            return PageReply(asked, "Runbooks", RunbooksHtml());
          }};
}

}  // namespace tcid::views
