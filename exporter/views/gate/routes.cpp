#include "views/gate/routes.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "gate/stored_runs.h"
#include "results/suites.h"
#include "text/dates.h"
#include "views/gate/baseline_json.h"
#include "views/gate/verdict_views.h"
#include "views/site/links.h"
#include "views/site/route.h"
#include "views/site/selection.h"

namespace tcid::views {
namespace {

std::string BranchAskedFor(const Request& request) {
  return request.timeline.config->StreamBranch(request.Parameter("branch"));
}

// The last run with that id, or else the last of that day. Without `when`, the last of all. Null if there is none.
const runs::OrderedRun* StoredRunAt(const runs::RunOrder& order, const std::string& when) {
  const std::optional<Time> date = text::ParseDate(when);
  const runs::OrderedRun* with_id = nullptr;
  const runs::OrderedRun* of_day = nullptr;
  for (const runs::OrderedRun& run : order.runs) {
    if (when.empty() || run.Label() == when) with_id = &run;
    if (Midnight(run.when.time) == date) of_day = &run;
  }
  return with_id != nullptr ? with_id : of_day;
}

bool IsAskedFor(const Request& request, const StreamId& stream) {
  const auto fits = [&request](const std::string& parameter, const std::string& name) {
    return request.Parameter(parameter).empty() || request.Parameter(parameter) == name;
  };
  return fits("hardware", stream.hardware) && fits("suite", stream.suite);
}

}  // namespace

bool AsksForUntrackedBranch(const Request& request) {
  if (const auto tracked = Select(request); tracked && !tracked->streams.empty()) return false;
  const std::string branch = BranchAskedFor(request);
  return !branch.empty() && request.timeline.store != nullptr && !request.timeline.store->UntrackedRuns(branch).empty();
}

OrRefusal<PullRequestsAnswer> AnswerPullRequests(const Request& request) {
  const auto paging = ParsePaging(request);
  if (!paging) return Refuse(paging.error());
  PullRequestsAnswer answer{.paging = *paging};
  if (request.timeline.store != nullptr) {
    answer.branches = request.timeline.store->UntrackedBranches(std::numeric_limits<int>::max());
  }
  answer.paging.Cut(answer.branches);
  return answer;
}

Json PullRequestsJson(const Request& request, const PullRequestsAnswer& answer) {
  Json branches = Json::array();
  for (const auto& [name, arrived] : answer.branches) {
    branches.push_back({{"branch", name}, {"arrived", text::FormatTime(arrived)}});
  }
  return {{"branches", std::move(branches)}, {"paging", PagingJson(request, answer.paging)}};
}

OrRefusal<GateAnswer> AnswerGate(const Request& request) {
  if (request.Parameter("branch").empty()) return BadRequest("branch must be given");
  const std::string when = WhenAskedFor(request);
  const gate::BaselineQuery query{.stream = {.branch = request.Parameter("base_branch")},
                                  .base = request.Parameter("base")};
  const auto extent = request.Parameter("allow_subset") == "true" ? gate::Extent::kSubset : gate::Extent::kWholeSuite;

  GateAnswer answer{.branch = BranchAskedFor(request)};
  for (const gate::UntrackedStream& stream : gate::UntrackedStreamsOf(request.timeline, answer.branch)) {
    if (!IsAskedFor(request, stream.id)) continue;
    for (const runs::OrderedRun& run : stream.order.runs) {
      if (std::ranges::count(answer.runs, run.Label()) == 0) answer.runs.push_back(run.Label());
    }
    const runs::OrderedRun* run = StoredRunAt(stream.order, when);
    if (run == nullptr) continue;
    auto [mark, verdict] = gate::JudgeStoredRun(request.timeline, stream.id, *run, query, extent);
    answer.verdict.suites.push_back(std::move(verdict));
    answer.judged.push_back(std::move(mark));
    if (!when.empty()) continue;
    for (const std::string& file : stream.unread_newer) answer.verdict.problems.push_back("Of a newer run, " + file);
  }
  if (!answer.judged.empty()) return answer;
  return Refuse({404,
                 fmt::format("there is no such run of {}; it may have expired, or the branch may be a tracked one",
                             request.Parameter("branch")),
                 {{"See the pull requests that have a run", Url(request, "/pull-requests", {{"branch", ""}})}}});
}

Json GateJson(const Request& /*request*/, const GateAnswer& answer) {
  Json reply = VerdictJson(answer.verdict);
  for (std::size_t index = 0; index < answer.judged.size(); ++index) {
    reply["suites"][index]["run"] = MarkJson(answer.judged[index]);
  }
  return reply;
}

OrRefusal<Reply> BaselineReply(const Request& request) {
  // An empty answer now would make every failure new.
  if (request.timeline.store == nullptr || !request.status.ready)
    return Refuse({503, "the exporter is still starting"});
  const std::string suite = request.Parameter("suite");
  const gate::BaselineQuery query{
      .stream = {request.Parameter("hardware"), suite.empty() ? std::string(kJunitSuite) : suite,
                 request.Parameter("branch")},
      .suite_was_chosen = !suite.empty(),
      .base = request.Parameter("base")};
  if (query.stream.hardware.empty()) return BadRequest("hardware must be given");
  return JsonReply(BaselineJson(gate::LoadBaseline(request.timeline, query)));
}

}  // namespace tcid::views
