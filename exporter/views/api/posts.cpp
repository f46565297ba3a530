#include "views/api/posts.h"

#include "views/questions/questions.h"

namespace tcid::views {
namespace {

std::string OnOneLine(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"; }

Json RequestBody(const std::string& type, const Json& content) {
  return {{"required", true}, {"content", {{type, content}}}};
}

}  // namespace

Fields<UploadReceipt> FieldsOf(Of<UploadReceipt>) {
  using It = UploadReceipt;
  return {"UploadReceipt",
          {{"result", &It::result, "stored, replaced or unchanged."},
           {"hardware", &It::hardware},
           {"suite", &It::suite},
           {"run", &It::run},
           {"file", &It::file},
           {"files", &It::files, "The result files in it."},
           {"counts", &It::counts},
           {"notes", &It::notes, "What the sender should know."},
           {"url", &It::url, "The run's page. It is a path unless --web.external-url is set."}}};
}

Fields<FoundSecrets> FieldsOf(Of<FoundSecrets>) {
  return {"", {{"secrets", &FoundSecrets::secrets, "Each match once."}}};
}

std::string JsonLine(const UploadReceipt& receipt) { return OnOneLine(ToJson(receipt)); }
std::string JsonLine(const FoundSecrets& found) { return OnOneLine(ToJson(found)); }

Question UploadQuestion() {
  Json unused;
  const Json receipt{{"application/json", {{"schema", SchemaOf<UploadReceipt>(unused)}}}};
  const Json responses{
      {"200", {{"description", "The same content was there already."}}},
      {"201", {{"description", "Stored."}, {"content", receipt}}},
      {"default",
       {{"description", "401 for a wrong token, 413 and 422 for a bad upload, and 408, 429 and 503 to try again."}}}};
  return {.api_path = "/api/v1/upload",
          .name = "upload",
          .summary = "Stores one result file, or one zip, tar or gzip of several.",
          .takes = Question::Takes::kNothing,
          .parameters = {{"hardware", "Needed unless the source has one."},
                         {"run", "The id that its files share.", {}, true},
                         {"file", "The file's name or path.", {}, true},
                         {"source", "Needed only if several have the token."},
                         {"suite", "By default that of the file."},
                         {"branch", "Such as main, pull/12 or tags/v1. It must not be empty."},
                         {"default_branch", "What the repository calls its own."},
                         {"commit", "The commit that was tested."},
                         {"base", "The commit that a pull request is compared with."},
                         {"base_branch", "The branch that a pull request is for."},
                         {"shard", "Such as 2/4, counted from 1."},
                         {"attempt", "Counted from 1."},
                         {"time", "RFC 3339, a date or Unix seconds."},
                         {"job_url", "The CI job's page."},
                         {"job", "Tells apart the jobs of one run."},
                         {"files", "How many uploads the job makes."}},
          .per_page_in_json = 0,
          .schema = SchemaOf<UploadReceipt>,
          .method = "post",
          .more_description = {{"security", Json::array({{{"uploadToken", Json::array()}}})},
                               {"requestBody", RequestBody("application/octet-stream", Json::object())},
                               {"responses", responses}}};
}

Question SecretsQuestion() {
  Json unused;
  const Json texts{{"schema", SchemaOf<std::vector<std::string>>(unused)}};
  return {.api_path = "/api/v1/secrets",
          .name = "secrets",
          .summary = "What the patterns of redact match in some texts. The gate masks its output with the answer.",
          .takes = Question::Takes::kNothing,
          .per_page_in_json = 0,
          .schema = SchemaOf<FoundSecrets>,
          .method = "post",
          .more_description = {{"requestBody", RequestBody("application/json", texts)}}};
}

}  // namespace tcid::views
