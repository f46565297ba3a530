#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "results/counts.h"
#include "results/time.h"

// What stands within a line of a document. Every string is shown as text, whatever it holds. An address is linked only
// if it is http, https or, on a page, a path of this site.
namespace tcid::views {

enum class Tone : std::uint8_t { kPlain, kDim, kGood, kWarning, kBad };

// The mix of statuses, as a bar and in numbers.
struct Bar {
  Counts counts;
  std::int64_t missing_tests = 0;
};

// A square for each result, oldest first. Only a page draws it, like a trend.
struct Strip {
  struct Square {
    std::string_view look;  // A class in charts.css.
    std::string label;
    std::string url;
  };
  enum class Layout : std::uint8_t { kSmall, kWide, kLegend };

  std::vector<Square> squares;
  Layout layout = Layout::kSmall;
};

struct Trend {
  struct Point {
    Time time;
    std::optional<double> value;  // Empty leaves a gap in the line.
    std::string label;            // Shown when it is pointed at.
    std::string url;
    bool is_marked = false;   // Drawn as a red dot.
    bool is_current = false;  // The run that the page shows.
  };

  std::vector<Point> points;  // Oldest first, evenly spaced. With fewer than two, nothing is drawn.
  std::string caption;        // "45 runs, highest 3.65%"
  std::optional<double> top;  // Higher values are drawn at the top edge. By default the highest value.
};

struct Span {
  enum class Style : std::uint8_t { kWords, kStrong, kLarge, kCode, kTag, kLink, kNewLine, kPicture };

  Style style = Style::kWords;
  std::string words;
  Tone tone = Tone::kPlain;
  std::string url;
  std::variant<std::monostate, Bar, Strip, Trend> picture;
};

struct Text {
  Text() = default;
  Text(std::string_view words);                                      // NOLINT(google-explicit-constructor)
  Text(const std::string& words) : Text(std::string_view(words)) {}  // NOLINT(google-explicit-constructor)
  Text(const char* words) : Text(std::string_view(words)) {}         // NOLINT(google-explicit-constructor)
  Text(Span span);                                                   // NOLINT(google-explicit-constructor)

  bool empty() const { return spans.empty(); }
  // The same as a link. It stays as it is if the address cannot be linked.
  Text To(const std::string& url) &&;
  // The same, with this tone wherever it has none.
  Text In(Tone tone) &&;
  std::string Words() const;

  Text& operator+=(Text more);
  friend Text operator+(Text first, Text second) { return std::move(first += std::move(second)); }

  std::vector<Span> spans;
};

// Each is empty if it has no words.
Text Dim(Text text);
Text Strong(std::string_view words, Tone tone = Tone::kPlain);
Text Large(std::string_view words, Tone tone = Tone::kPlain);
Text Code(std::string_view words, Tone tone = Tone::kPlain);
Text Tag(std::string_view words, Tone tone = Tone::kDim);
// For a label such as "job", which says nothing without its address and is left out with it.
Text Link(std::string_view label, const std::string& url);
Text Picture(decltype(Span::picture) picture);

// These leave out the empty parts.
Text Joined(std::vector<Text> parts, const Text& separator = " ");
Text Lines(std::vector<Text> lines);

}  // namespace tcid::views
