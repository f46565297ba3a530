#pragma once

#include "views/site/question.h"

namespace tcid::views {

Question OverviewQuestion();
Question IncidentsQuestion();
Question IncidentQuestion();
Question BisectionsQuestion();
Question RunsQuestion();
Question ModelQuestion();
Question TestQuestion();
Question CompareQuestion();
Question FlakyQuestion();
Question SlowerQuestion();
Question SearchQuestion();
Question BadgeQuestion();
Question RunbooksQuestion();

// In gate/.
Question PullRequestsQuestion();
Question GateQuestion();
Question BaselineQuestion();
// Whether `branch` names a branch that has uploads or runs but is not tracked. If only some sources track it,
// `hardware` and `suite` decide.
bool AsksForUntrackedBranch(const Request& request);

// In triage/.
Question KnownIssuesQuestion();
Question KnownIssueQuestion();
Question WeeklyQuestion();
Question AddKnownIssueQuestion();
Question RemoveKnownIssueQuestion();
Question NoteOnIncidentQuestion();

// In api/.
Question OpenApiQuestion();
Question UploadQuestion();
Question SecretsQuestion();

}  // namespace tcid::views
