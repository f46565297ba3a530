#include "views/model_history.h"

#include <algorithm>

#include "views/site/links.h"

namespace tcid::views {
namespace {

std::string ModelAskedFor(const Request& request) {
  constexpr std::string_view kFolder = "/models/";
  const std::string name = request.path.substr(request.path.find(kFolder) + kFolder.size());
  return name.empty() ? request.Parameter("name") : name;
}

ModelHistory HistoryOf(const Summary& summary, const history::RunView& view) {
  const history::Stream& stream = summary.WholeStream(view);
  const std::size_t end = view.stream().runs.size();
  ModelHistory past{.view = &view};
  for (std::size_t position = end - std::min(end, kTrendRuns); position < end; ++position) {
    ModelInRun& entry = past.runs.emplace_back(ModelInRun{&stream.runs[position], history::WhenOf(stream, position)});
    const auto models = view.latest().timeline().findings->ModelsOf(entry.run->findings);
    const auto found = std::ranges::lower_bound(*models, summary.model, {}, &analysis::ModelFindings::model);
    if (found != models->end() && found->model == summary.model) entry.findings = *found;
  }
  return past;
}

void AddGrid(const Request& request, const Summary& summary, Paging& paging, ModelHistory& past) {
  const std::size_t end = past.view->stream().runs.size();
  text::Texts& texts = request.timeline.texts();
  const std::optional<TextId> model = texts.FindName(summary.model);
  if (!model) return;
  const analysis::TestHistory history =
      history::HistoryBefore(request.timeline, summary.WholeStream(*past.view), end, past.GridRuns().size(), model);
  const analysis::ModelRows& rows = history.Of(*model);
  for (const analysis::TestRow& row : rows.rows) {
    if (&row != &rows.InAllModes(row).front()) continue;
    std::vector<TestResult> results = history.ResultsInAllModes(*model, row.test);
    if (std::ranges::any_of(results, [](const TestResult& it) { return IsFailing(it.outcome); }))
      past.grid.push_back({texts.Get(row.shown()), std::move(results)});
  }
  std::ranges::sort(past.grid, {}, &GridRow::test);
  // Tests that failed in the same runs then stand together, which shows a shared cause.
  std::ranges::stable_sort(past.grid, [](const GridRow& a, const GridRow& b) {
    return std::lexicographical_compare(
        a.results.rbegin(), a.results.rend(), b.results.rbegin(), b.results.rend(),
        [](const TestResult& x, const TestResult& y) { return IsFailing(x.outcome) && !IsFailing(y.outcome); });
  });
  past.failed_tests = past.grid.size();
  paging.Cut(past.grid);
}

}  // namespace

std::span<const ModelInRun> ModelHistory::GridRuns() const {
  constexpr std::size_t kGridRuns = 30;
  return std::span(runs).last(std::min(runs.size(), kGridRuns));
}

OrRefusal<ModelAnswer> AnswerModel(const Request& request) {
  const auto paging = ParsePaging(request);
  if (!paging) return Refuse(paging.error());
  const SummaryQuery asked = SummaryQueryOf(request);
  const SummaryQuery query{.streams = asked.streams, .when = asked.when, .model = ModelAskedFor(request)};
  auto summary =
      query.model.empty() ? NotFound("the address names no model") : Summarize(request.timeline, query, request.now);
  if (!summary) {
    Refusal refusal = summary.error();
    if (!query.model.empty()) {
      refusal.suggestions.push_back({"Search for " + query.model, Url(request, "/search", {{"q", query.model}})});
    }
    refusal.suggestions.push_back({"See all models", Url(request, "/", {{"all", "1"}}) + "#models"});
    return Refuse(std::move(refusal));
  }
  ModelAnswer answer{.summary = std::move(*summary), .paging = *paging};
  for (const SuiteSummary& suite : answer.summary.suites) {
    for (const history::RunView* view : suite.runs) {
      ModelHistory past = HistoryOf(answer.summary, *view);
      const bool ran_lately =
          std::ranges::any_of(past.runs, [](const ModelInRun& it) { return it.findings.has_value(); });
      if (ran_lately || view->ArrivingAfter() != nullptr) answer.histories.push_back(std::move(past));
    }
  }
  for (ModelHistory& past : answer.histories) AddGrid(request, answer.summary, answer.paging, past);
  return answer;
}

}  // namespace tcid::views
