#pragma once

#include <string>
#include <string_view>

#include "views/pages/html.h"
#include "views/pages/pages.h"
#include "views/suite_summary.h"

// What both pages are made of.
namespace tcid::views {

Page WholePage(const PageRequest& request, std::string_view title, const Html& content, int status = 200);

std::string Parameter(const PageRequest& request, const std::string& name);
std::string HomeUrl(const PageRequest& request, std::string_view suite);
// With a hardware, the link leads to its section.
Html ModelLink(const PageRequest& request, std::string_view suite, std::string_view model,
               std::string_view hardware = "");

// The mix of statuses as a bar, and in words below it.
Html StatusBar(const Counts& counts);
Html StatusKey();

// Empty for a complete job.
Html IncompleteTag(analysis::Incomplete reason);

// "run 2026-03-01 at 1a2b3c4, 9h ago"
Html RunLine(const history::RunView& view, Time now);

// A card with a table that scrolls by itself, and whose rows flow as text on a phone.
Html ListTable(const Html& headings, const Html& rows);

}  // namespace tcid::views
