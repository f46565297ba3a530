#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "views/document/document.h"

// The only way in which text gets into HTML or SVG, so that none of it can be taken for markup.
namespace tcid::views {

class Html {
 public:
  // Names and values. One with an empty value is left out, and so is an address that is not safe to link.
  using Attributes = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  Html() = default;
  // Invalid bytes and control characters become visible.
  explicit Html(std::string_view words);
  Html(std::string_view element, Attributes attributes, const Html& content = Html());
  // For what was built into the program.
  static Html Trusted(std::string markup);

  const std::string& markup() const { return markup_; }
  bool empty() const { return markup_.empty(); }

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) { return std::move(first += second); }

 private:
  std::string markup_;
};

// Whether it is an http(s) address, or a path of this site.
bool IsSafeToLink(std::string_view url);

// These are in html.cpp and charts.cpp.
Html HtmlOf(const Text& text);
Html HtmlOf(const Choices& choices);
Html HtmlOf(const Form& form);
Html HtmlOf(const Bar& bar);
Html HtmlOf(const Strip& strip);
Html HtmlOf(const Trend& trend);

}  // namespace tcid::views
