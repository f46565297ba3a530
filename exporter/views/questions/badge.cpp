#include <fmt/core.h>

#include "text/strings.h"
#include "views/document/element.h"
#include "views/questions/questions.h"
#include "views/questions/run_state.h"
#include "views/wording.h"

// An image of one hardware's failure rate. It is grey unless the run is complete, on time and the newest.
namespace tcid::views {
namespace {

struct BadgeValue {
  std::string words;
  std::string_view colour = "#757575";
};

BadgeValue BadgeValueOf(const history::RunView& view, Time now) {
  const analysis::ScopeFindings& important = view.summary()[analysis::Scope::kImportant];
  const std::string missing = HasNewerRun(view) ? "" : AndMissing(important.missing_tests);
  if (const std::string word(WordInPlaceOfRate(view)); !word.empty()) return {word + missing};
  const std::string words = FormatRate(important.counts) + " failing";
  if (history::IsOverdue(view, now)) return {words + missing + ", overdue"};
  if (view.IsArriving()) return {words + ", arriving"};
  if (view.IncompleteModels(analysis::Scope::kImportant) > 0) return {words + ", incomplete" + missing};
  // Until the earlier runs are read, nothing can tell whether this one is whole.
  if (view.stream().findings_pending) return {words + ", importing"};
  if (important.jump > 0 || view.summary().mass_failure) return {words, "#c9243a"};
  return {words, important.counts.Failing() > 0 ? "#b35900" : "#238636"};
}

Reply Badge(const std::string& label, const BadgeValue& value) {
  constexpr std::string_view kImage =
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="20" role="img" aria-label="{label}: {words}">
  <title>{label}: {words}</title>
  <clipPath id="corners"><rect width="{width}" height="20" rx="3"/></clipPath>
  <g clip-path="url(#corners)">
    <rect width="{left}" height="20" fill="#3d444d"/>
    <rect id="value" x="{left}" width="{width}" height="20" fill="{colour}"/>
  </g>
  <g fill="#fff" font-family="Verdana, DejaVu Sans, sans-serif" font-size="11">
    <text x="6" y="14" textLength="{label_width}" lengthAdjust="spacingAndGlyphs">{label}</text>
    <text x="{left}" dx="6" y="14" textLength="{words_width}" lengthAdjust="spacingAndGlyphs">{words}</text>
  </g>
</svg>
)svg";
  // In pixels. The image fits the text to it, whatever the font.
  const std::size_t label_width = text::CountCharacters(label) * 13 / 2;
  const std::size_t words_width = text::CountCharacters(value.words) * 13 / 2;
  return {.content_type = "image/svg+xml; charset=utf-8",
          .body = fmt::format(kImage, fmt::arg("label", Html(label).markup()),
                              fmt::arg("words", Html(value.words).markup()), fmt::arg("colour", value.colour),
                              fmt::arg("label_width", label_width), fmt::arg("words_width", words_width),
                              fmt::arg("left", label_width + 12), fmt::arg("width", label_width + words_width + 24))};
}

OrRefusal<Reply> BadgeReply(Asked& asked) {
  const StreamId& wanted = asked.selection.wanted;
  if (asked.selection.streams.empty())
    return Badge(wanted.hardware.empty() ? "tests" : wanted.hardware, {"no run yet"});
  const auto stream = OneStream(asked);
  if (!stream) return Refuse(stream.error());
  const StreamId& id = (*stream)->id;
  const std::string label = wanted.suite.empty() ? id.hardware : id.hardware + " " + id.suite;
  for (const history::RunView* view : asked.selection.runs) {
    if (view->stream().id == id) return Badge(label, BadgeValueOf(*view, asked.now));
  }
  return Badge(label, {"no longer run"});
}

}  // namespace

Question BadgeQuestion() {
  const Json image{{"application/json", nullptr}, {"image/svg+xml", Json::object()}};
  return {.page_path = "/badge.svg",
          .name = "badge",
          .summary = "An image of one hardware's failure rate. It is grey when the run is overdue or incomplete.",
          .takes = Question::Takes::kStreams,
          .per_page_in_json = 0,
          .page_reply = BadgeReply,
          .more_description = {{"responses", {{"200", {{"content", image}}}, {"default", nullptr}}}}};
}

}  // namespace tcid::views
