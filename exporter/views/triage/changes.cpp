// Describes the changes that web/triage/ takes.

#include "views/questions/questions.h"

namespace tcid::views {
namespace {

// It answers as `read` does.
Question ChangeQuestion(const Question& read, Question change, const Parameters& fields, const Json& responses) {
  change.takes = Question::Takes::kNothing;
  change.per_page_in_json = 0;
  change.schema = read.schema;
  change.more_description = {{"security", Json::array({{{"triageToken", Json::array()}}})}, {"responses", responses}};
  change.more_description["responses"]["default"]["description"] =
      "400 for a bad body, 401 for a wrong token, 403 while changes are off, 404 for an unknown name, 409 past a "
      "limit.";
  for (const auto& [name, description] : fields) {
    Json& body = change.more_description["requestBody"]["content"]["application/json"]["schema"];
    body["type"] = "object";
    body["properties"][name] = {{"type", "string"}, {"description", description}};
  }
  return change;
}

}  // namespace

Question AddKnownIssueQuestion() {
  return ChangeQuestion(KnownIssueQuestion(),
                        {.api_path = "/api/v1/known-issues",
                         .name = "add_known_issue",
                         .summary = "Adds a known issue.",
                         .method = "post"},
                        {{"test", "An exact id."},
                         {"incident", "In place of test."},
                         {"reason", "Why it is excused."},
                         {"link", "An http or https address."},
                         {"owner", "Who is to review it."},
                         {"expires", "The last day that it covers."}},
                        {{"200", {{"description", "The same one was there already."}}},
                         {"201", {{"description", "Stored. The answer is as for 200."}}}});
}

Question RemoveKnownIssueQuestion() {
  return ChangeQuestion({},
                        {.api_path = "/api/v1/known-issues/",
                         .name = "remove_known_issue",
                         .summary = "Ends a recorded known issue.",
                         .method = "delete"},
                        {}, {{"200", nullptr}, {"204", {{"description", "Removed."}}}});
}

Question NoteOnIncidentQuestion() {
  return ChangeQuestion(IncidentQuestion(),
                        {.api_path = "/api/v1/incidents/",
                         .name = "note_on_incident",
                         .summary = "Assigns an incident, or adds a note.",
                         .method = "post"},
                        {{"assignee", "An empty one gives it back."}, {"note", "Plain text."}}, Json::object());
}

}  // namespace tcid::views
