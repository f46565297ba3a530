#pragma once

#include <string>
#include <vector>

#include "views/report/document.h"
#include "views/suite_summary.h"

namespace tcid::views {

// What `report` is asked to show.
struct ReportSubject {
  std::vector<SuiteSummary> suites;
  std::string model;  // Empty for the summary.
  analysis::Scope scope = analysis::Scope::kImportant;
  Time now;
  std::vector<history::Alert> alerts;  // The open ones of these suites and this model.
  std::vector<history::Incident> incidents;
};

void WriteReport(const ReportSubject& subject, Document& document);
std::string ReportAsJson(const ReportSubject& subject);

}  // namespace tcid::views
