#include <nlohmann/json.hpp>

#include "text/dates.h"
#include "views/report/subject.h"

namespace tcid::views {
namespace {

using Json = nlohmann::ordered_json;
using history::RunView;

template <typename Value>
Json OrNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json TextOrNull(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json CountsJson(const Counts& counts) {
  Json object;
  for (const Status status : kStatuses) object[std::string(Name(status))] = OrNull(counts[status]);
  return object;
}

Json MarkJson(const analysis::RunMark& mark) {
  return {{"time", text::FormatTime(mark.time)}, {"commit", TextOrNull(mark.commit)}};
}

Json FailingTestsJson(const RunView& view, std::size_t model) {
  const analysis::ModelTests& tests = view.tests()[model];
  const std::vector<bool> hardware_only = view.HardwareOnly(model);
  Json list = Json::array();
  for (const analysis::FailingTest& test : tests.failing) {
    list.push_back({{"test", test.test},
                    {"gpu_mode", TextOrNull(Name(test.mode))},
                    {"status", Name(test.status)},
                    {"state", Name(test.state)},
                    {"cause", Name(test.cause)},
                    {"regression", test.regressed},
                    {"hardware_only", hardware_only[list.size()]},
                    {"known_issue", OrNull(test.known_issue)},
                    {"first_bad", MarkJson(test.first_bad)},
                    {"last_good", test.last_good ? MarkJson(*test.last_good) : Json()},
                    {"recent", test.recent},
                    {"job_link", TextOrNull(test.mode == GpuMode::kUnknown ? "" : tests.links[test.mode])},
                    {"message", test.message}});
  }
  return list;
}

Json ModelJson(const RunView& view, std::size_t index) {
  const analysis::ModelFindings& model = view.models()[index];
  Json no_longer_failing = Json::array();
  for (const auto& [test, resolution] : view.NoLongerFailing(index)) {
    no_longer_failing.push_back({{"test", test}, {"outcome", Name(resolution)}});
  }
  return {{"model", model.model},
          {"important", model.important},
          {"counts", CountsJson(model.counts)},
          {"failure_ratio", OrNull(FailureRatio(model.counts))},
          {"duration_seconds", OrNull(model.seconds)},
          {"incomplete", TextOrNull(Name(view.Completeness(index)))},
          {"regressed_tests", model.regressed_tests},
          {"skip_jump_tests", model.skip_jump_tests},
          {"failing_tests", FailingTestsJson(view, index)},
          {"no_longer_failing", no_longer_failing}};
}

Json RunJson(const RunView& view, const std::string& only_model) {
  const analysis::RunSummary& run = view.summary();
  Json object{{"hardware", view.stream().id.hardware},
              {"suite", view.stream().id.suite},
              {"run", run.id},
              {"time", text::FormatTime(run.time)},
              {"info", run.info}};
  for (const analysis::Scope scope : analysis::kScopes) {
    const auto& comparison = run[scope].comparison;
    object[std::string(Name(scope))] = {{"counts", CountsJson(run[scope].counts)},
                                        {"failure_ratio", OrNull(FailureRatio(run[scope].counts))},
                                        {"baseline", comparison ? Json(comparison->baseline) : Json()},
                                        {"jump", run[scope].jump},
                                        {"incomplete_models", view.IncompleteModels(scope)}};
  }
  Json& models = object["models"] = Json::array();
  for (std::size_t index = 0; index < view.models().size(); ++index) {
    if (only_model.empty() || view.models()[index].model == only_model) models.push_back(ModelJson(view, index));
  }
  return object;
}

}  // namespace

std::string ReportAsJson(const ReportSubject& subject) {
  Json runs = Json::array();
  Json alerts = Json::array();
  for (const SuiteSummary& suite : subject.suites) {
    for (const RunView* view : suite.runs) runs.push_back(RunJson(*view, subject.model));
    for (const history::Alert& alert : suite.Alerts(subject.now)) {
      if (!subject.model.empty() && alert.model != subject.model) continue;
      alerts.push_back({{"alert", alert.name},
                        {"hardware", alert.stream.hardware},
                        {"suite", alert.stream.suite},
                        {"model", TextOrNull(alert.model)},
                        {"summary", alert.summary}});
    }
  }
  return Json{{"runs", runs}, {"alerts", alerts}}.dump(2) + "\n";
}

}  // namespace tcid::views
