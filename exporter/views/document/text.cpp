#include "views/document/text.h"

#include <algorithm>

namespace tcid::views {

Text::Text(std::string_view words) : Text(Span{.words = std::string(words)}) {}

Text::Text(Span span) {
  if (!span.words.empty() || span.style >= Span::Style::kNewLine) spans.push_back(std::move(span));
}

Text Text::To(const std::string& url) && {
  for (Span& span : spans) span.url = url;
  return std::move(*this);
}

Text Text::In(Tone tone) && {
  for (Span& span : spans) {
    if (span.tone == Tone::kPlain) span.tone = tone;
  }
  return std::move(*this);
}

std::string Text::Words() const {
  std::string words;
  for (const Span& span : spans) words += span.words;
  return words;
}

Text& Text::operator+=(Text more) {
  std::ranges::move(more.spans, std::back_inserter(spans));
  return *this;
}

Text Dim(Text text) { return std::move(text).In(Tone::kDim); }
Text Strong(std::string_view words, Tone tone) { return Span{Span::Style::kStrong, std::string(words), tone}; }
Text Large(std::string_view words, Tone tone) { return Span{Span::Style::kLarge, std::string(words), tone}; }
Text Code(std::string_view words, Tone tone) { return Span{Span::Style::kCode, std::string(words), tone}; }
Text Tag(std::string_view words, Tone tone) { return Span{Span::Style::kTag, std::string(words), tone}; }

Text Link(std::string_view label, const std::string& url) {
  return Span{Span::Style::kLink, std::string(url.empty() ? "" : label), Tone::kPlain, url};
}

Text Picture(decltype(Span::picture) picture) {
  return Span{.style = Span::Style::kPicture, .picture = std::move(picture)};
}

Text Joined(std::vector<Text> parts, const Text& separator) {
  Text whole;
  for (Text& part : parts) {
    if (!whole.empty() && !part.empty()) whole += separator;
    whole += std::move(part);
  }
  return whole;
}

Text Lines(std::vector<Text> lines) { return Joined(std::move(lines), Span{Span::Style::kNewLine}); }

}  // namespace tcid::views
