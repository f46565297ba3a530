#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/verdict.h"
#include "views/pages/page.h"
#include "views/site/paging.h"
#include "views/site/site.h"

// The routes about branches that are not tracked.
namespace tcid::views {

// /pull-requests: the branches that have a stored run, the newest first.
struct PullRequestsAnswer {
  std::vector<store::UntrackedBranch> branches;
  Paging paging;
};
OrRefusal<PullRequestsAnswer> AnswerPullRequests(const Request& request);
Page PullRequestsPage(const Request& request, const PullRequestsAnswer& answer);
Json PullRequestsJson(const Request& request, const PullRequestsAnswer& answer);

// /gate: the verdict on one run of such a branch, for each hardware and suite.
struct GateAnswer {
  std::string branch;
  gate::GateVerdict verdict;
  std::vector<RunMark> judged;    // In step with the verdict's suites.
  std::vector<std::string> runs;  // The ids of all the branch's runs, each once.
};
OrRefusal<GateAnswer> AnswerGate(const Request& request);
Page GatePage(const Request& request, const GateAnswer& answer);
Json GateJson(const Request& request, const GateAnswer& answer);

// /api/v1/baseline: what the command `gate` compares with.
OrRefusal<Reply> BaselineReply(const Request& request);

// Whether `branch` names a branch whose runs are stored but not tracked. If only some sources track it, `hardware` and
// `suite` decide.
bool AsksForUntrackedBranch(const Request& request);

}  // namespace tcid::views
