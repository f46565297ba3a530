#include "views/gate/pull_requests.h"

#include <algorithm>
#include <limits>

#include "gate/commit_verdict.h"
#include "runs/gaps.h"
#include "text/strings.h"
#include "views/gate/verdict.h"
#include "views/parts.h"
#include "views/questions/questions.h"
#include "views/wording.h"

// Which pull requests are there, and how do they stand?
namespace tcid::views {
namespace {

struct PullRequest {
  std::string branch;
  Time arrived;
  std::string refused_run;  // Set if it has nothing but uploads that could not be read.
  std::string commit;
  std::optional<ListedVerdict> verdict;  // Empty while the exporter starts.
};

struct PullRequests {
  Listed<PullRequest> branches;
};

Fields<PullRequest> FieldsOf(Of<PullRequest>) {
  return {
      "PullRequest",
      {{"branch", &PullRequest::branch},
       {"arrived", &PullRequest::arrived},
       {"commit", [](auto& it) { return OrNull(it.commit); }, "Of its newest run."},
       {"state",
        [](auto& it) {
          return it.verdict ? std::optional(Named<gate::State::kWaiting>{it.verdict->state}) : std::nullopt;
        },
        "The gate's verdict on that commit. Null while the exporter starts."},
       {"new_failures", [](auto& it) { return it.verdict ? std::optional(it.verdict->new_failures) : std::nullopt; }}}};
}

Fields<PullRequests> FieldsOf(Of<PullRequests>) { return {"", {{"branches", &PullRequests::branches}}}; }

OrRefusal<PullRequests> AnswerPullRequests(Asked& asked) {
  if (asked.timeline.store == nullptr) return PullRequests();
  std::vector<PullRequest> all;
  std::map<std::string, RefusedUpload> refused = RefusedUploads(asked.timeline);
  for (const auto& [branch, arrived] : asked.timeline.store->UntrackedBranches(std::numeric_limits<int>::max())) {
    all.push_back({branch, arrived});
    refused.erase(branch);
  }
  for (const auto& [branch, upload] : refused) all.push_back({branch, upload.arrived, upload.run});
  std::ranges::stable_sort(all, std::greater(), &PullRequest::arrived);
  const std::string filter = text::Lowercase(text::Trim(asked.Parameter("filter")));
  std::erase_if(all, [&filter](const PullRequest& it) { return !text::Contains(text::Lowercase(it.branch), filter); });

  PullRequests answer{asked.paging.Cut(std::move(all))};
  for (PullRequest& each : answer.branches.items) {
    if (!asked.status.ready) break;
    gate::CommitVerdict judged =
        gate::JudgeCommit(asked.timeline, {.stream = {.branch = each.branch}, .run = each.refused_run});
    each.commit = judged.judged.empty() ? "" : judged.judged.front().commit;
    each.verdict = ListVerdict(std::move(judged.verdict), nullptr);
  }
  return answer;
}

Document ShowPullRequests(const Asked& asked, const PullRequests& answer) {
  using Width = Column::Width;
  Document document{"Pull requests", std::to_string(answer.branches.total) +
                                         ", with the other branches that are not tracked, newest first"};
  document.controls.emplace_back(
      asked.FormWith({{"filter", "Filter", asked.Parameter("filter"), "search", "Part of a name"}}, "Filter"));
  Table& table =
      document.Add(Section{.id = "pull-requests"})
          .Add(Table{
              {{"Branch", Width::kLong}, {"Verdict"}, {"Commit", Width::kShort}, {"Last arrival", Width::kShort}}});
  for (const PullRequest& each : answer.branches.items) {
    table.rows.push_back(
        {Text(each.branch)
             .To(asked.Url("/gate", {{"branch", each.branch}, {"at", ""}, {"hardware", ""}, {"suite", ""}})),
         each.verdict ? VerdictTag(*each.verdict) : Text(), CommitText(asked, each.commit),
         Dim(DescribeTime(each.arrived))});
  }
  if (answer.branches.total == 0) document.Say("No run of such a branch is stored.");
  document.Add(asked.Pager(answer.branches.total));
  return document;
}

}  // namespace

std::map<std::string, RefusedUpload> RefusedUploads(const history::Timeline& timeline) {
  std::map<std::string, RefusedUpload> by_branch;
  const runs::UnreadFiles unread(timeline.config->sources, *timeline.store);
  for (const auto& [folder, file] : unread.by_folder()) {
    const config::Branches& branches = file.source->branches;
    if (!file.place.stated || branches.IsTracked(file.place.branch)) continue;
    RefusedUpload& last = by_branch[branches.StreamBranch(file.place.branch)];
    if (file.arrived >= last.arrived) last = {file.arrived, file.place.stated->run};
  }
  return by_branch;
}

bool AsksForUntrackedBranch(const Request& request) {
  const Selection asked{{request.Parameter("hardware"), request.Parameter("suite"),
                         request.timeline.config->StreamBranch(request.Parameter("branch"))}};
  const std::string& branch = asked.wanted.branch;
  const auto is_asked_for = [&asked](const history::Stream& it) { return asked.Covers(it.id); };
  if (branch.empty() || request.timeline.store == nullptr ||
      std::ranges::any_of(request.timeline.streams, is_asked_for))
    return false;
  return !request.timeline.store->UntrackedRuns(branch).empty() || RefusedUploads(request.timeline).contains(branch);
}

Question PullRequestsQuestion() {
  return Answered({.page_path = "/pull-requests",
                   .api_path = "/api/v1/pull-requests",
                   .name = "pullRequests",
                   .tab = "Pull requests",
                   .summary = "The branches that have sent results but are not tracked, newest first.",
                   .takes = Question::Takes::kNothing,
                   .parameters = {{"filter", "Only the branches whose name has this part."}},
                   .per_page = 20},
                  AnswerPullRequests, ShowPullRequests);
}

}  // namespace tcid::views
