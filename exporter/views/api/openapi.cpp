#include <fmt/core.h>

#include "version.h"
#include "views/questions/questions.h"
#include "views/replay.h"

namespace tcid::views {
namespace {

Json ParametersOf(const Question& question) {
  std::vector<Parameter> parameters = question.parameters;
  if (question.takes != Question::Takes::kNothing) {
    parameters.insert(parameters.end(), {{"hardware", "Only this hardware."},
                                         {"suite", "Only this suite."},
                                         {"branch", "A tracked branch. Without it, the default branch."}});
  }
  if (question.takes == Question::Takes::kStreamsAndTime) {
    parameters.push_back({"at", "A past run: a date, a time, a commit or a run's id."});
  }
  Json list = Json::array();
  if (question.api_path.ends_with('/')) {
    list.push_back({{"name", "name"}, {"in", "path"}, {"required", true}, {"schema", {{"type", "string"}}}});
  }
  for (const auto& [name, description, values, is_required] : parameters) {
    list.push_back({{"name", name},
                    {"in", "query"},
                    {"required", is_required},
                    {"description", description},
                    {"schema", {{"type", "string"}}}});
    if (!values.empty()) list.back()["schema"]["enum"] = values;
  }
  const auto add_count = [&list](const char* name, std::size_t most, std::size_t by_default) {
    const Json schema{{"type", "integer"}, {"minimum", 1}, {"maximum", most}, {"default", by_default}};
    list.push_back({{"name", name}, {"in", "query"}, {"schema", schema}});
  };
  if (question.per_page_in_json > 0) {
    add_count("page", 1'000'000, 1);
    add_count("per_page", kLongestPage, question.per_page_in_json);
  }
  return list;
}

Json ResponseOf(std::string_view description, const Json& schema) {
  return {{"description", description}, {"content", {{"application/json", {{"schema", schema}}}}}};
}

Json OperationOf(const Question& question, Json& schemas) {
  Json schema = question.schema == nullptr ? Json{{"type", "object"}} : question.schema(schemas);
  if (question.per_page_in_json > 0) {
    Json paging = SchemaOf<Paging>(schemas);
    paging.update({{"x-optional", true}, {"description", "The commands print whole lists, and leave this out."}});
    const std::string reference = schema.value("$ref", "");
    (reference.empty() ? schema : schemas[reference.substr(reference.rfind('/') + 1)])["properties"]["paging"] = paging;
  }
  const Json error = ResponseOf("400 for a parameter that is missing or malformed, and 404 for one that names nothing.",
                                SchemaOf<Refusal>(schemas));
  Json operation{{"operationId", question.name},
                 {"summary", question.summary},
                 {"parameters", ParametersOf(question)},
                 {"responses", {{"200", ResponseOf("The answer.", schema)}, {"default", error}}}};
  if (!question.more_description.is_null()) operation.merge_patch(question.more_description);
  return operation;
}

Json Description() {
  Json schemas = Json::object();
  Json paths;
  for (const Question& question : Questions()) {
    if (question.name.empty()) continue;
    const std::string_view path = question.api_path.empty() ? question.page_path : question.api_path;
    paths[fmt::format("{}{}", path, path.ends_with('/') ? "{name}" : "")][std::string(question.method)] =
        OperationOf(question, schemas);
  }
  // No route sends this. It is here so that the output of `replay --format json` is described and checked like the
  // rest.
  const Json replay = SchemaOf<std::vector<history::StartedAlert>>(schemas);
  schemas["Replay"] = replay;
  const Json info{
      {"title", "tcid_exporter"},
      {"version", kVersion},
      {"description", "The answers of the exporter's pages, as JSON. Times are UTC. What is unknown is null."}};
  const Json token{{"type", "http"}, {"scheme", "bearer"}};
  return {
      {"openapi", "3.1.0"},
      {"info", info},
      {"paths", paths},
      {"components", {{"schemas", schemas}, {"securitySchemes", {{"uploadToken", token}, {"triageToken", token}}}}}};
}

}  // namespace

Question OpenApiQuestion() {
  const auto json = [](Asked& asked) {
    static const Json kDescription = Description();
    Json description = kDescription;
    description["servers"][0]["url"] = asked.prefix.empty() ? "/" : asked.prefix;
    return description;
  };
  return {.api_path = "/api/v1/openapi.json",
          .name = "openapi",
          .summary = "This description.",
          .takes = Question::Takes::kNothing,
          .per_page_in_json = 0,
          .json = json};
}

}  // namespace tcid::views
