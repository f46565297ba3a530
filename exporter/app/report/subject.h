#pragma once

#include <string>
#include <vector>

#include "app/report/document.h"
#include "history/suite_summary.h"

namespace tcid::app {

// What `report` is asked to show.
struct ReportSubject {
  std::vector<history::SuiteSummary> suites;
  std::string model;  // Empty for the summary.
  analysis::Scope scope = analysis::Scope::kImportant;
  Time now;
};

void WriteReport(const ReportSubject& subject, Document& document);
std::string ReportAsJson(const ReportSubject& subject);

}  // namespace tcid::app
