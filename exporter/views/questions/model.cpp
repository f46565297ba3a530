#include "views/questions/model.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/important.h"
#include "history/questions/past_results.h"
#include "results/sorted.h"
#include "text/encoding.h"
#include "views/parts.h"
#include "views/questions/questions.h"

namespace tcid::views {
namespace {

// Whatever its case, hyphens and underscores, and also as a series' label has it.
OrRefusal<std::string> ModelAskedFor(const Asked& asked) {
  const std::string typed = NameInPath(asked, "/models/");
  std::set<std::string> near_misses;
  for (const history::RunView* view : asked.selection.runs) {
    const history::RunView* arriving = view->ArrivingAfter();
    if (view->FindModel(typed) || (arriving != nullptr && arriving->FindModel(typed))) return typed;
  }
  for (const history::RunView* view : asked.selection.runs) {
    for (const analysis::ModelFindings& it : view->models()) {
      if (analysis::PlainName(text::Printable(it.model)) == analysis::PlainName(typed)) near_misses.insert(it.model);
    }
  }
  if (near_misses.size() == 1) return *near_misses.begin();
  const std::string runs = asked.selection.past ? "the runs at " + asked.Parameter("at") : "the latest runs";
  const std::string hint = near_misses.empty() ? "" : fmt::format("; did you mean {}?", fmt::join(near_misses, " or "));
  return Refuse(
      {404,
       typed.empty() ? "the address names no model" : fmt::format("{} have no model called {}{}", runs, typed, hint),
       {{"Search for " + typed, typed.empty() ? "" : asked.Url("/search", {{"q", typed}})},
        {"See all models", asked.Url("/", {{"all", "1"}}) + "#models"}}});
}

void AddTests(Asked& asked, const std::string& name, ModelHistory& past) {
  const history::RunView& view = *past.view;
  text::Texts& texts = asked.timeline.texts();
  const std::optional<TextId> model = texts.FindName(name);
  if (!model) return;
  const analysis::TestHistory history =
      history::HistoryBefore(asked.timeline, view.stream(), view.stream().runs.size(), kGridRuns, model);
  struct Failed {
    TestKey test;
    std::uint32_t runs = 0;  // A bit for each in which it failed. The newest is the highest.
  };
  std::map<std::string, Failed> by_id;
  for (const analysis::TestRow& row : history.Of(*model).rows) {
    std::uint32_t runs = 0;
    for (const char outcome : row.outcomes) runs = runs >> 1U | (analysis::IsFailure(outcome) ? 1U << kGridRuns : 0);
    if (runs != 0) by_id.try_emplace(texts.Get(row.shown()), Failed{row.test}).first->second.runs |= runs;
  }
  const auto row_of = [&](const std::string* id) {
    return GridRow{
        *id, by_id.contains(*id) ? history.ResultsInAllModes(*model, by_id.at(*id).test) : std::vector<TestResult>()};
  };
  std::vector<const decltype(by_id)::value_type*> failed;
  for (const auto& each : by_id) failed.push_back(&each);
  // Tests that failed in the same runs then stand together, which shows a shared cause.
  std::ranges::stable_sort(failed, std::greater(), [](const auto* it) { return it->second.runs; });
  past.grid = asked.paging.Cut(std::move(failed)).As([&](const auto* it) { return row_of(&it->first); });

  const auto index = view.FindModel(name);
  if (!index) return;
  std::vector<const analysis::FailingTest*> failing = analysis::EachTestOnce(view.tests()[*index].failing);
  std::ranges::stable_sort(failing, std::greater(),
                           [](const auto* it) { return std::tuple(it->regressed, it->first_bad->time); });
  past.failing = asked.paging.Cut(std::move(failing)).As([&](const auto* it) { return row_of(&it->test); });
}

OrRefusal<ModelAnswer> AnswerModel(Asked& asked) {
  const OrRefusal<std::string> name = ModelAskedFor(asked);
  if (!name) return Refuse(name.error());
  ModelAnswer answer{Summarize(asked, {.model = *name})};
  for (const ListedRun& latest : answer.summary.runs) {
    ModelHistory past{latest.view};
    const auto [stream, shown] = asked.selection.InWholeStream(*latest.view);
    for (std::size_t position = shown + 1 - std::min(shown + 1, kTrendRuns); position <= shown; ++position) {
      const auto models = asked.timeline.findings->ModelsOf(stream->runs[position].findings);
      const analysis::ModelFindings* found = FindSorted(*models, *name, &analysis::ModelFindings::model);
      past.runs.push_back({{stream, position}, found != nullptr ? std::optional(*found) : std::nullopt});
    }
    const bool ran_lately =
        std::ranges::any_of(past.runs, [](const ModelInRun& it) { return it.findings.has_value(); });
    if (ran_lately || latest.view->ArrivingAfter() != nullptr)
      AddTests(asked, *name, answer.histories.emplace_back(std::move(past)));
  }
  return answer;
}

}  // namespace

Fields<ModelInRun> FieldsOf(Of<ModelInRun>) {
  return {"",
          {{&ModelInRun::place},
           {[](auto& it) { return it.findings ? TallyOf(*it.findings) : Tally(); }},
           {"duration_seconds", [](auto& it) { return it.findings ? it.findings->seconds : std::nullopt; }},
           {"incomplete", [](auto& it) {
              return IncompleteName{it.findings ? it.findings->incomplete : analysis::Incomplete::kNo};
            }}}};
}

Fields<GridRow> FieldsOf(Of<GridRow>) {
  const auto outcomes = [](const GridRow& row) {
    std::vector<OutcomeName> names;
    for (const TestResult& result : row.results) names.push_back({result.outcome});
    return names;
  };
  return {"", {{"test", &GridRow::test}, {"outcomes", outcomes, "One for each of these runs, oldest first."}}};
}

Fields<ModelHistory> FieldsOf(Of<ModelHistory>) {
  return {"ModelHistory",
          {{"hardware", [](auto& it) { return it.view->stream().id.hardware; }},
           {"suite", [](auto& it) { return it.view->stream().id.suite; }},
           {"runs", &ModelHistory::runs,
            "Up to 60, oldest first. The counts are null in a run that does not have the model."},
           {"failed_tests", &ModelHistory::grid,
            "Those that failed in any of the last 30 runs, the latest failure first."}}};
}

Fields<ModelAnswer> FieldsOf(Of<ModelAnswer>) {
  return {"",
          {{"model", [](auto& it) { return it.summary.narrowing.model; }, "Its name as the runs spell it."},
           {&ModelAnswer::summary},
           {"history", &ModelAnswer::histories}}};
}

Question ModelQuestion() {
  return Answered(
      {.page_path = "/models/",
       .api_path = "/api/v1/models/",
       .name = "model",
       .summary =
           "One model's part of the summary, and its recent runs. Its case, hyphens and underscores do not matter.",
       .per_page = 20,
       .per_page_in_json = kLongestPage},
      AnswerModel, ShowModel);
}

}  // namespace tcid::views
