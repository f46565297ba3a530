#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace tcid::views {

// Markup that is safe to send. The only way to make it is Markup(), which escapes everything but its own literal.
class Html {
 public:
  Html() = default;

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  bool empty() const { return markup_.empty(); }
  const std::string& str() const { return markup_; }

 private:
  friend class Literal;
  explicit Html(std::string markup) : markup_(std::move(markup)) {}

  std::string markup_;
};

// A piece of our own source, with {} for each value.
class Literal {
 public:
  consteval Literal(const char* markup) : markup_(markup) {}  // NOLINT(google-explicit-constructor)

  Html Fill(fmt::format_args escaped) const { return Html(fmt::vformat(markup_, escaped)); }
  Html AsItIs() const { return Html(markup_); }
  Html AsMarkdown() const;

 private:
  const char* markup_;
};

// For text and for attribute values in double quotes. Invalid bytes and control characters become visible.
std::string Escaped(std::string_view text);
inline const std::string& Escaped(const Html& html) { return html.str(); }
template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
Number Escaped(Number number) {
  return number;
}

template <typename... Values>
Html Markup(Literal literal, const Values&... values) {
  const auto fill = [&literal](const auto&... escaped) { return literal.Fill(fmt::make_format_args(escaped...)); };
  return fill(Escaped(values)...);
}

// A link if `url` is http or https, and otherwise nothing.
Html OutsideLink(std::string_view url, std::string_view label);

}  // namespace tcid::views
