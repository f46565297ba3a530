#pragma once

#include "views/questions/summary.h"

// The parts of the start page that have a file of their own.
namespace tcid::views {

// Is the branch red, since when, and did its runs arrive whole?
Document Headline(const Asked& asked, const std::string& word_for_model);

// The same for each hardware and suite, with its failure rate and trend.
Section RunsSection(const Asked& asked, const std::string& word_for_model);

// Refuses a `sort` that the table cannot follow.
OrRefusal<void> CheckSort(const Asked& asked);

// For each suite, a row for each model and a column for each hardware, worst first. Without the parameter `all`, a
// filter or an owner, it has only the important models.
Section ModelTables(const Asked& asked, const Narrowing& narrowing, const std::string& word_for_model);

// For each source, the command that gives it a run.
Section HowToSendFirstRun(const Asked& asked);

// Their state, and the files that they have rejected.
void ShowSources(const Asked& asked, Document& document);

}  // namespace tcid::views
