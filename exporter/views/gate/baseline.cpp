#include "views/gate/baseline.h"

#include <fmt/core.h>

#include "analysis/known_issues.h"
#include "gate/fixed_baseline.h"
#include "results/suites.h"
#include "text/dates.h"
#include "text/strings.h"
#include "views/questions/questions.h"
#include "views/triage/known_issues.h"

namespace tcid::views {
namespace {

// The lists of a model's tests that have such causes. Each has a second one, with the causes.
constexpr std::array<std::pair<const char*, std::vector<gate::BaselineCause> gate::BaselineTest::*>, 2>
    kListsWithCauses{{{"failing", &gate::BaselineTest::fails_with}, {"flaky", &gate::BaselineTest::flaky_with}}};

constexpr std::array<std::pair<const char*, std::optional<text::Pattern> config::KnownIssue::*>, 4> kIssuePatterns{
    {{"model", &config::KnownIssue::model},
     {"test", &config::KnownIssue::test},
     {"hardware", &config::KnownIssue::hardware},
     {"suite", &config::KnownIssue::suite}}};

std::optional<std::string> ExpressionOf(const std::optional<text::Pattern>& pattern) {
  return pattern ? std::optional(pattern->expression()) : std::nullopt;
}

std::string TextFrom(const Json& json) { return json.is_null() ? "" : json.get<std::string>(); }

std::optional<text::Pattern> PatternFrom(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(text::Pattern(json.get<std::string>()));
}

gate::Settings GateSettingsFrom(const Json& json) {
  gate::Settings settings{.model_pattern = PatternFrom(json.at("model_pattern")),
                          .short_tests = json.at("short_tests").get<int>(),
                          .short_share = json.at("short_share").get<double>(),
                          .masks_more_secrets = json.value("masks_more_secrets", false)};
  for (std::size_t index = 0; index < config::kDuplicatesNames.size(); ++index) {
    if (TextFrom(json.at("duplicates")) == config::kDuplicatesNames.at(index))
      settings.duplicates = config::Duplicates(index);
  }
  for (const Json& object : json.at("known_issues")) {
    config::KnownIssue issue{.link = TextFrom(object.at("link")),
                             .reason = TextFrom(object.at("reason")),
                             .expires = text::ParseDate(TextFrom(object.at("expires")))};
    for (const auto& [key, pattern] : kIssuePatterns) issue.*pattern = PatternFrom(object.at(key));
    settings.known_issues.push_back(std::move(issue));
  }
  for (const Json& object : json.value("recorded_issues", Json::array())) {
    KnownIssueRecord record{.reason = TextFrom(object.at("reason")),
                            .link = TextFrom(object.at("link")),
                            .expires = text::ParseDate(TextFrom(object.at("expires")))};
    for (const Json& it : object.at("covers")) {
      record.failures.push_back({TextFrom(it.at("test")), TextFrom(it.at("model")), TextFrom(it.at("hardware")),
                                 it.at("causes").get<std::vector<std::string>>()});
    }
    std::ranges::sort(record.failures);
    settings.known_issues.push_back(
        analysis::AsKnownIssue(std::make_shared<const KnownIssueRecord>(std::move(record))));
  }
  return settings;
}

gate::BaselineModel BaselineModelFrom(const Json& json) {
  gate::BaselineModel model{.complete = json.at("complete").get<bool>(),
                            .names_passes = json.at("names_passes").get<bool>(),
                            .unnamed_failures = json.at("unnamed_failures").get<int>()};
  for (const Status status : kStatuses) {
    const Json& count = json.at("counts").at(std::string(Name(status)));
    if (!count.is_null()) model.counts.Set(status, count.get<int>());
  }
  for (const Json& id : json.at("ran")) model.Add(id.get<std::string>()).ran = true;
  for (const auto& [key, field] : kListsWithCauses) {
    for (std::size_t index = 0; index < json.at(key).size(); ++index) {
      gate::BaselineTest& test = model.Add(json.at(key).at(index).get<std::string>());
      for (const Json& cause : json.at(fmt::format("{}_causes", key)).at(index)) {
        const auto signature = text::ParseNumber<analysis::Signature>(cause.at("hash").get<std::string>());
        if (signature) (test.*field).push_back({*signature, cause.at("exception").get<std::string>()});
      }
    }
  }
  for (const Json& id : json.at("in_outage")) model.Add(id.get<std::string>()).is_in_outage = true;
  return model;
}

gate::Baseline BaselineFrom(const Json& json) {
  gate::Baseline baseline{
      .stream = {TextFrom(json.at("hardware")), TextFrom(json.at("suite")), TextFrom(json.at("branch"))},
      .settings = GateSettingsFrom(json.at("settings")),
      .notes = json.at("notes").get<std::vector<std::string>>()};
  if (const Json& run = json.at("base"); !run.is_null()) {
    const std::optional<Time> time = text::ParseZonedTime(TextFrom(run.at("time")));
    baseline.run = {.mark = {time.value_or(Time()), TextFrom(run.at("commit")), TextFrom(run.at("run"))},
                    .when = TextFrom(run.at("at")),
                    .job_url = TextFrom(run.at("job_link"))};
  }
  for (const Json& model : json.at("models")) baseline.models[TextFrom(model.at("model"))] = BaselineModelFrom(model);
  return baseline;
}

struct SentModel {
  const std::string* name;
  const gate::BaselineModel* model;
  std::vector<const gate::BaselineModel::Test*> tests;  // In the order of their report.

  // What `get` gives of each test for which `holds`.
  auto Each(const auto& holds, const auto& get) const {
    std::vector<std::remove_cvref_t<decltype(get(*tests.front()))>> list;
    for (const gate::BaselineModel::Test* test : tests) {
      if (std::invoke(holds, test->second)) list.push_back(get(*test));
    }
    return list;
  }
  std::vector<std::string_view> Ids(const auto& holds) const {
    return Each(holds, [](const gate::BaselineModel::Test& it) { return std::string_view(it.first); });
  }
};

Fields<SentModel> FieldsOf(Of<SentModel>) {
  Fields<SentModel> fields("", {{"model", [](auto& it) { return *it.name; }},
                                {"counts", [](auto& it) { return it.model->counts; }},
                                {"complete", [](auto& it) { return it.model->complete; }},
                                {"names_passes", [](auto& it) { return it.model->names_passes; }},
                                {"unnamed_failures", [](auto& it) { return it.model->unnamed_failures; }},
                                {"ran", [](auto& it) { return it.Ids(&gate::BaselineTest::ran); },
                                 "The tests that the run names as passing or failing."},
                                {"in_outage", [](auto& it) { return it.Ids(&gate::BaselineTest::is_in_outage); },
                                 "Those that fail since a mass failure."}});
  for (const auto& [key, member] : kListsWithCauses) {
    const auto has_any = [causes = member](const gate::BaselineTest& it) { return !(it.*causes).empty(); };
    const auto causes_of = [causes = member](const gate::BaselineModel::Test& it) { return it.second.*causes; };
    fields.Add({key, [has_any](auto& it) { return it.Ids(has_any); }});
    fields.Add({fmt::format("{}_causes", key), [=](auto& it) { return it.Each(has_any, causes_of); },
                "For each test of the list before, its causes. The hash 0 stands for any."});
  }
  return fields;
}

OrRefusal<gate::Baseline> AnswerBaseline(Asked& asked) {
  if (const auto checked = CheckGateRequest(asked); !checked) return Refuse(checked.error());
  const std::string suite = asked.Parameter("suite");
  const gate::BaselineQuery query{
      .stream = {asked.Parameter("hardware"), suite.empty() ? std::string(kJunitSuite) : suite,
                 asked.Parameter("branch")},
      .suite_was_chosen = !suite.empty(),
      .base = asked.Parameter("base"),
      .for_branch = asked.Parameter("for_branch"),
      .for_run = asked.Parameter("for_run")};
  const gate::StoredRuns own(asked.timeline, asked.timeline.config->StreamBranch(query.for_branch));
  return gate::FixedBaseline(asked.timeline, query, own, query.for_run);
}

}  // namespace

Fields<gate::BaselineCause> FieldsOf(Of<gate::BaselineCause>) {
  return {"",
          {{"hash", [](auto& it) { return std::to_string(it.signature); }},
           {"exception", &gate::BaselineCause::exception}}};
}

Fields<config::KnownIssue> FieldsOf(Of<config::KnownIssue>) {
  Fields<config::KnownIssue> fields(
      "", {{"link", [](auto& it) { return OrNull(it.link); }},
           {"reason", [](auto& it) { return OrNull(it.reason); }},
           {"expires", [](auto& it) { return OrNull(it.expires ? text::FormatDate(*it.expires) : ""); }}});
  for (const auto& [key, member] : kIssuePatterns) {
    fields.Add({key, [pattern = member](auto& it) { return ExpressionOf(it.*pattern); }});
  }
  fields.Add({"covers", [](auto& it) { return IfSet(it.record ? std::optional(it.record->failures) : std::nullopt); }});
  return fields;
}

Fields<gate::Settings> FieldsOf(Of<gate::Settings>) {
  using It = gate::Settings;
  // A record has no patterns, so an earlier release would take it to cover every test. It gets a list of its own.
  const auto issues = [](bool recorded) {
    return [recorded](const It& it) {
      std::vector<config::KnownIssue> chosen = it.known_issues;
      std::erase_if(chosen,
                    [recorded](const config::KnownIssue& issue) { return (issue.record != nullptr) != recorded; });
      return chosen;
    };
  };
  return {
      "",
      {{"model_pattern", [](auto& it) { return ExpressionOf(it.model_pattern); }},
       {"duplicates", [](auto& it) { return config::kDuplicatesNames.at(static_cast<std::size_t>(it.duplicates)); }},
       {"known_issues", issues(false)},
       {"recorded_issues", issues(true)},
       {"short_tests", &It::short_tests},
       {"short_share", &It::short_share},
       {"masks_more_secrets", &It::masks_more_secrets, "The configuration has redact. Ask /api/v1/secrets."}}};
}

Fields<gate::BaseRun> FieldsOf(Of<gate::BaseRun>) {
  return {"", {{&gate::BaseRun::mark}, {"at", &gate::BaseRun::when}, {"job_link", [](auto& it) {
                                                                        return OrNull(it.job_url);
                                                                      }}}};
}

Fields<gate::Baseline> FieldsOf(Of<gate::Baseline>) {
  const auto models = [](const gate::Baseline& it) {
    std::vector<SentModel> all;
    for (const auto& [name, model] : it.models) all.push_back({&name, &model, model.InReportOrder()});
    return all;
  };
  return {"Baseline",
          {{&gate::Baseline::stream},
           {"base", &gate::Baseline::run, "Null where there is no run."},
           {"notes", &gate::Baseline::notes},
           {"settings", &gate::Baseline::settings, "The settings of the same names."},
           {"models", models}}};
}

// A verdict needs every test of the base, so this one reply is not paged.
Question BaselineQuestion() {
  return {.api_path = "/api/v1/baseline",
          .name = "baseline",
          .summary = "What the command `gate` compares its files with.",
          .takes = Question::Takes::kNothing,
          .parameters = {{"hardware", "Where the tests ran.", {}, true},
                         {"suite", "By default that of JUnit files."},
                         {"branch", "A tracked branch. Without it, the default branch."},
                         {"base", "The commit or the run to compare with."},
                         {"for_branch", "The pull request or branch that is judged."},
                         {"for_run", "Its run, never its own baseline. A pull request's first upload fixes that."}},
          .per_page_in_json = 0,
          .json = [](Asked& asked) { return AnswerBaseline(asked).map(ToJson<gate::Baseline>); },
          .schema = SchemaOf<gate::Baseline>};
}

OrRefusal<void> CheckGateRequest(const Request& request) {
  if (request.timeline.store == nullptr || !request.status.ready)
    return Refuse({503, "the exporter is still starting"});
  const std::string hardware = request.Parameter("hardware");
  const Result<void> known = hardware.empty() ? Result<void>() : gate::CheckHardware(request.timeline, hardware);
  if (!known) return NotFound(known.error().message);
  return {};
}

Result<gate::Baseline> ParseBaseline(std::string_view json) {
  try {
    return BaselineFrom(Json::parse(json));
  } catch (const Json::exception& error) {
    return Fail(Fault::kMalformed, fmt::format("the answer is no baseline ({})", error.what()));
  } catch (const std::invalid_argument& error) {
    return Fail(Fault::kMalformed, fmt::format("the answer has a bad pattern ({})", error.what()));
  }
}

}  // namespace tcid::views
