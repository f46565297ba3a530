#include "views/pages/test_grid.h"

#include "text/dates.h"
#include "text/strings.h"
#include "views/pages/parts.h"
#include "views/site/links.h"
#include "views/wording.h"

namespace tcid::views {
namespace {

Json GridColumns(const Request& request, const std::string& model, const ModelHistory& past) {
  Json columns = Json::array();
  std::string day_before;
  for (const ModelInRun& entry : past.GridRuns()) {
    const std::string time = text::FormatTime(entry.run->time);
    const std::string day = time.substr(5, 5);  // 03-01
    const std::string commit = ShortCommit(entry.run->summary->Info("commit"));
    columns.push_back({{"label", day == day_before ? time.substr(11, 5) : day},
                       {"words", DescribeRun(entry.run->summary->Mark()) + (commit.empty() ? "" : " at " + commit)},
                       {"url", ModelUrl(request, past.view->stream().id, model, entry.when)}});
    day_before = day;
  }
  return columns;
}

}  // namespace

Json TestGridData(const Request& request, const ModelAnswer& answer, const ModelHistory& past) {
  Json rows = Json::array();
  std::vector<TestResult> drawn;
  for (const GridRow& row : past.grid) {
    Json cells = Json::array();
    for (const TestResult& result : row.results) cells.push_back(OutcomeData(result));
    drawn.insert(drawn.end(), row.results.begin(), row.results.end());
    rows.push_back(
        {{"test", row.test}, {"url", TestUrl(request, past.view->stream().id, row.test)}, {"cells", std::move(cells)}});
  }
  Paging paging = answer.paging;
  paging.total = past.failed_tests;
  return {{"runs", text::Plural(std::ssize(past.GridRuns()), "run")},
          {"failed_tests", past.failed_tests},
          {"columns", GridColumns(request, answer.summary.model, past)},
          {"rows", FoldedList(std::move(rows), 12)},
          {"legend", OutcomeLegendData(drawn)},
          {"pager", PagerData(request, paging)}};
}

}  // namespace tcid::views
