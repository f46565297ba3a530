#pragma once

#include "history/weekly/report.h"
#include "views/triage/known_issues.h"

// How has CI been this week? weekly.cpp has the answer and its JSON, and weekly_document.cpp shows it.
namespace tcid::views {

struct IssueToReview : ShownIssue {
  history::Owners owners;
  std::string why;
};

struct WeeklyAnswer {
  history::WeeklyReport report;
  Listed<ListedIncident> incidents;
  Listed<IssueToReview> to_review;
  bool is_pending = false;
};

Document ShowWeekly(const Asked& asked, const WeeklyAnswer& answer);

}  // namespace tcid::views
