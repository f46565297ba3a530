#include <fmt/core.h>

#include <algorithm>

#include "text/dates.h"
#include "views/document/element.h"

namespace tcid::views {

Html HtmlOf(const Bar& bar) {
  Html segments;
  Html words;
  const auto add = [&](std::string_view status, std::int64_t count, bool is_bad) {
    if (count == 0) return;
    segments += Html("i", {{"class", status}, {"style", fmt::format("flex:{}", count)}});
    const Html number = Html::Trusted(fmt::format("{}&nbsp;{}", count, status));
    words += Html(words.empty() ? "" : ", ") + (is_bad ? Html("b", {{"class", "bad"}}, number) : number);
  };
  for (const Status status : {Status::kFailed, Status::kError, Status::kPassed, Status::kSkipped}) {
    add(Name(status), bar.counts.Of(status), IsFailing(status));
  }
  add("missing", bar.missing_tests, false);
  return {"span",
          {{"class", "meter"}},
          Html("span", {{"class", segments.empty() ? "bar none" : "bar"}}, segments) +
              Html("span", {{"class", "counts"}}, words)};
}

// The keyboard passes over the many links of a strip or a trend. Its runs are listed elsewhere too.
Html HtmlOf(const Strip& strip) {
  Html squares;
  for (const auto& [look, label, url] : strip.squares) {
    Html square("i", {{"class", look}, {"role", "img"}, {"title", label}});
    if (!url.empty()) square = Html("a", {{"href", url}, {"tabindex", "-1"}}, square);
    squares += strip.layout == Strip::Layout::kLegend ? Html("span", {}, square + Html(label)) : square;
  }
  constexpr std::array kClasses{"strip", "results-strip", "legend"};
  return {"span", {{"class", kClasses.at(static_cast<std::size_t>(strip.layout))}}, squares};
}

// In a box of 100 by 100, with zero at the bottom.
Html HtmlOf(const Trend& trend) {
  const std::vector<Trend::Point>& points = trend.points;
  if (points.size() < 2) return {};
  const double highest = std::ranges::max_element(points, {}, &Trend::Point::value)->value.value_or(0);
  const double top = std::max(trend.top.value_or(highest), 1e-9);
  const double step = 100.0 / static_cast<double>(points.size() - 1);
  std::string line;
  Html columns;
  for (std::size_t index = 0; index < points.size(); ++index) {
    const Trend::Point& point = points[index];
    const double x = step * static_cast<double>(index);
    const bool joins_previous = index > 0 && points[index - 1].value;
    const bool joins_next = index + 1 < points.size() && points[index + 1].value;
    const std::string place = fmt::format("{:.1f} {:.1f}", x, 100 - 100 * std::min(point.value.value_or(0) / top, 1.0));
    if (point.value) line += (joins_previous ? "L" : "M") + place;
    const double left = std::max(x - step / 2, 0.0);
    const std::string width = fmt::format("{:.2f}", std::min(x + step / 2, 100.0) - left);
    const std::string look = fmt::format("dot{}{}", !point.value ? " gap" : (point.is_marked ? " marked" : ""),
                                         point.is_current || !(joins_previous || joins_next) ? " shown" : "");
    columns +=
        Html("a", {{"href", point.url}, {"tabindex", "-1"}},
             Html("title", {}, Html(point.label)) +
                 Html("rect", {{"x", fmt::format("{:.2f}", left)}, {"y", "-6"}, {"width", width}, {"height", "112"}}) +
                 Html("path", {{"class", look}, {"d", "M" + place + "h0"}}));
  }
  const Html paths =
      Html("path", {{"class", "axis"}, {"d", "M0 100H100"}}) + Html("path", {{"class", "line"}, {"d", line}});
  Html ends;
  for (const std::string& words :
       {text::FormatDate(points.front().time), trend.caption, text::FormatDate(points.back().time)}) {
    ends += Html("span", {}, Html(words));
  }
  const Html::Attributes box{{"class", "trend"},
                             {"viewBox", "0 0 100 100"},
                             {"preserveAspectRatio", "none"},
                             {"role", "img"},
                             {"aria-label", trend.caption}};
  return Html("svg", box, paths + columns) + Html("span", {{"class", "ends"}}, ends);
}

}  // namespace tcid::views
