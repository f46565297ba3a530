#pragma once

#include "views/api/shared_fields.h"
#include "views/site/asked.h"

namespace tcid::views {

// It points into the timeline.
struct ShownIssue {
  const history::ListedIssue* listed;
  history::ListedIssue::State state;
  Listed<KnownFailure> covers;
};
Fields<KnownFailure> FieldsOf(Of<KnownFailure>);
Fields<ShownIssue> FieldsOf(Of<ShownIssue>);

// It names the first few of its tests.
ShownIssue ShowIssue(const Asked& asked, const history::ListedIssue& listed);
// What it covers, as a link to its page.
Text IssueTitle(const Asked& asked, const history::ListedIssue& listed);

}  // namespace tcid::views
