#pragma once

#include <span>

#include "history/incidents.h"
#include "views/api/shared_fields.h"
#include "views/site/asked.h"

// The parts of a document that several answers share.
namespace tcid::views {

// How many runs a trend goes back.
inline constexpr std::size_t kTrendRuns = 60;

// That of the selected streams. It has no address if they test different ones.
config::Repository RepositoryOf(const Asked& asked);
Text CommitText(const Asked& asked, const std::string& commit);
// "build-42 of 2026-03-01 (1a2b3c4)". It leads to the model's page of that time, or with no model to the start page.
Text RunText(const Asked& asked, const RunMark& run, const StreamId& stream = {}, std::string_view model = "");
// Its id, which leads to its CI job, with its commit and its age.
Text RunLine(const Asked& asked, const history::RunView& view);
// Links to this page at the stream's runs before and after, and to a comparison.
Text RunSteps(const Asked& asked, const history::RunView& view);

Text TestText(const Asked& asked, const std::string& test);
// The final exception of a message, cut short.
std::string ExceptionOf(const std::string& message);
Text VerdictTags(const Verdict& verdict);
Text RerunTags(Reruns reruns);

Text OutcomeTag(const TestResult& result);
Strip::Square SquareOf(const TestResult& result);
// Each kind of square among these results, once.
Text Legend(std::span<const TestResult> results);

// These are in incidents.cpp.
Item IncidentItem(const Asked& asked, const history::Incident& incident, const std::string& word_for_model);
std::string SubjectOf(const history::Incident& incident, const std::string& word_for_model);
Text VerdictsText(const history::Incident& incident);
// Where to look for the commit. Empty if it has no failing test.
Text RangeText(const Asked& asked, const history::Incident& incident);

// In flaky.cpp and slower.cpp: "7 flakes in 90 runs" and "2.1× its usual time".
std::string DescribeFlakes(const analysis::FlakyTest& test);
std::string DescribeSlowdown(const analysis::Slowdown& slowdown);

void WarnIfPending(const Asked& asked, Section& section);

}  // namespace tcid::views
