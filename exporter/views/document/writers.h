#pragma once

#include <string>

#include "views/document/document.h"

// The three ways to write a document. `how_to_see_all` ends a list that is cut short: "--all lists them".
namespace tcid::views {

// What goes inside <main>.
std::string AsHtml(const Document& document);

// GitHub's Markdown, cut short before it outgrows the place that it is for.
enum class MarkdownPlace { kJobSummary, kComment };
std::string AsMarkdown(const Document& document, MarkdownPlace place, std::string_view how_to_see_all);

enum class Palette { kNone, kAnsi };
std::string ForTerminal(const Document& document, Palette palette, std::string_view how_to_see_all);

}  // namespace tcid::views
