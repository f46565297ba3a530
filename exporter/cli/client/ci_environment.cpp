#include "cli/client/ci_environment.h"

#include <fmt/core.h>

#include <fstream>
#include <initializer_list>
#include <nlohmann/json.hpp>

#include "cli/client/tested_base.h"
#include "cli/environment.h"
#include "config/branches.h"
#include "text/pattern.h"
#include "text/percent.h"
#include "text/strings.h"

namespace tcid::cli {
namespace {

using config::ShortBranchName;

std::string FirstSet(std::initializer_list<std::string> values) {
  for (const std::string& value : values) {
    if (!value.empty()) return value;
  }
  return "";
}

std::string IfSet(std::string_view prefix, const std::string& value) {
  return value.empty() ? "" : std::string(prefix) + value;
}

std::string CountedFromOne(const std::string& from_zero) {
  const auto number = text::ParseNumber<std::uint16_t>(from_zero);
  return number ? std::to_string(*number + 1) : "";
}

// The event that started a GitHub workflow.
class WorkflowEvent {
 public:
  WorkflowEvent() {
    std::ifstream file(Variable("GITHUB_EVENT_PATH"));
    event_ = nlohmann::json::parse(file, nullptr, /*allow_exceptions=*/false);
  }

  // The text or number at a JSON pointer. Empty if there is none.
  std::string operator[](const char* pointer) const {
    const nlohmann::json::json_pointer at(pointer);
    if (!event_.contains(at)) return "";
    if (event_.at(at).is_number()) return event_.at(at).dump();
    return event_.at(at).is_string() ? event_.at(at).get<std::string>() : "";
  }

 private:
  nlohmann::json event_;
};

// GITHUB_REF is the default branch in a workflow that a comment, another workflow or pull_request_target has started,
// although what it tests may be a pull request.
std::string PullRequestOf(const WorkflowEvent& event) {
  const bool follows_pull_request = event["/workflow_run/event"].starts_with("pull_request") ||
                                    event["/workflow_run/head_repository/id"] != event["/workflow_run/repository/id"];
  if (follows_pull_request) {
    return FirstSet({event["/workflow_run/pull_requests/0/number"], event["/workflow_run/head_branch"], "unknown"});
  }
  if (!event["/issue/pull_request/url"].empty()) return event["/issue/number"];
  const std::string ref = FirstSet({Variable("GITHUB_REF"), IfSet("refs/pull/", Variable("GITHUB_REF_NAME"))});
  const std::string branch = ShortBranchName(ref);
  static const text::Pattern kNumbered(R"(pull/\d+)");
  return FirstSet({event["/pull_request/number"], kNumbered.MatchesWhole(branch) ? branch.substr(5) : "",
                   Variable("GITHUB_HEAD_REF"),
                   Variable("GITHUB_EVENT_NAME").starts_with("pull_request") ? "unknown" : ""});
}

// Empty where the ref need not be what the job tests.
std::string TestedRefOf(const WorkflowEvent& event) {
  const auto tests_its_ref = [](const std::string& name) {
    return name.empty() || std::ranges::count(config::kEventsThatTestTheirRef, name) > 0;
  };
  if (const std::string followed = event["/workflow_run/head_branch"]; !followed.empty()) {
    return tests_its_ref(event["/workflow_run/event"]) ? followed : "";
  }
  if (!tests_its_ref(Variable("GITHUB_EVENT_NAME"))) return "";
  return FirstSet({ShortBranchName(Variable("GITHUB_REF")),
                   IfSet(Variable("GITHUB_REF_TYPE") == "tag" ? "tags/" : "", Variable("GITHUB_REF_NAME"))});
}

CiJobInfo FromGitHub() {
  const WorkflowEvent event;
  // The job tests a merge with the tip of the target branch, which may be newer than the event's base.
  const bool tests_merge =
      Variable("GITHUB_EVENT_NAME") != "pull_request_target" && !event["/pull_request/number"].empty();
  const std::string tested_base =
      tests_merge ? BaseOfMerge(Variable("GITHUB_SHA"), event["/pull_request/head/sha"]) : "";
  CiJobInfo job{
      .run = Variable("GITHUB_RUN_ID"),
      .branch = FirstSet({IfSet("pull/", PullRequestOf(event)), TestedRefOf(event)}),
      .default_branch = FirstSet(
          {event["/repository/default_branch"], Variable("GITHUB_EVENT_NAME") == "schedule" ? TestedRefOf(event) : ""}),
      .commit = FirstSet({event["/pull_request/head/sha"], event["/workflow_run/head_sha"], Variable("GITHUB_SHA")}),
      .base_branch = FirstSet({Variable("GITHUB_BASE_REF"), ShortBranchName(event["/merge_group/base_ref"]),
                               event["/workflow_run/pull_requests/0/base/ref"]}),
      .base_commit = FirstSet({tested_base, event["/pull_request/base/sha"], event["/merge_group/base_sha"],
                               event["/workflow_run/pull_requests/0/base/sha"]}),
      .attempt = Variable("GITHUB_RUN_ATTEMPT"),
      .job = Variable("GITHUB_JOB")};
  if (!Variable("GITHUB_SERVER_URL").empty() && !Variable("GITHUB_REPOSITORY").empty()) {
    job.job_url = fmt::format("{}/{}/actions/runs/{}{}", Variable("GITHUB_SERVER_URL"), Variable("GITHUB_REPOSITORY"),
                              job.run, job.attempt == "1" ? "" : IfSet("/attempts/", job.attempt));
  }
  return job;
}

CiJobInfo FromGitLab() {
  // The cells of a matrix have CI_NODE_INDEX too, but only the shards of `parallel: 4` are named like "test 2/4".
  static const text::Pattern kShardName(R"((.*) (\d+/\d+))");
  const std::string name = Variable("CI_JOB_NAME");
  const auto shard = Variable("CI_NODE_INDEX").empty() ? std::nullopt : kShardName.MatchWhole(name);
  const std::string pull = FirstSet({Variable("CI_MERGE_REQUEST_IID"), Variable("CI_EXTERNAL_PULL_REQUEST_IID"),
                                     Variable("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME")});
  return {.run = Variable("CI_PIPELINE_ID"),
          .branch = FirstSet({IfSet("pull/", pull), IfSet("tags/", Variable("CI_COMMIT_TAG")),
                              Variable("CI_COMMIT_BRANCH"), Variable("CI_COMMIT_REF_NAME")}),
          .default_branch = Variable("CI_DEFAULT_BRANCH"),
          .commit = Variable("CI_COMMIT_SHA"),
          .base_branch = Variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
          .base_commit =
              FirstSet({Variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), Variable("CI_MERGE_REQUEST_DIFF_BASE_SHA"),
                        Variable("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_SHA")}),
          .attempt = CountedFromOne(Variable("CI_JOB_RETRY_COUNT")),
          .shard = shard ? std::string((*shard)[2]) : "",
          .job = shard ? std::string((*shard)[1]) : name,
          .job_url = FirstSet({Variable("CI_JOB_URL"), Variable("CI_PIPELINE_URL")}),
          .time = Variable("CI_PIPELINE_CREATED_AT")};
}

CiJobInfo FromBuildkite() {
  const auto unless = [](const char* placeholder, const std::string& value) {
    return value == placeholder ? "" : value;
  };
  const std::string shard = CountedFromOne(Variable("BUILDKITE_PARALLEL_JOB"));
  const std::string build_url = Variable("BUILDKITE_BUILD_URL");
  return {.run = FirstSet({Variable("BUILDKITE_BUILD_NUMBER"), Variable("BUILDKITE_BUILD_ID")}),
          .branch = FirstSet({IfSet("pull/", unless("false", Variable("BUILDKITE_PULL_REQUEST"))),
                              IfSet("tags/", Variable("BUILDKITE_TAG")), Variable("BUILDKITE_BRANCH")}),
          .default_branch = Variable("BUILDKITE_PIPELINE_DEFAULT_BRANCH"),
          .commit = unless("HEAD", Variable("BUILDKITE_COMMIT")),
          .base_branch =
              FirstSet({Variable("BUILDKITE_MERGE_QUEUE_BASE_BRANCH"), Variable("BUILDKITE_PULL_REQUEST_BASE_BRANCH")}),
          .base_commit = Variable("BUILDKITE_MERGE_QUEUE_BASE_COMMIT"),
          .attempt = CountedFromOne(Variable("BUILDKITE_RETRY_COUNT")),
          .shard = shard.empty() ? "" : shard + IfSet("/", Variable("BUILDKITE_PARALLEL_JOB_COUNT")),
          // The jobs of a matrix share their key.
          .job = FirstSet({Variable("BUILDKITE_LABEL"), Variable("BUILDKITE_STEP_KEY")}),
          .job_url = build_url.empty() ? "" : build_url + IfSet("#", Variable("BUILDKITE_JOB_ID"))};
}

CiJobInfo FromJenkins() {
  // Multibranch pipelines, and the plugins for GitHub, GitLab and Gerrit.
  const std::string pull = FirstSet({Variable("CHANGE_ID"), Variable("ghprbPullId"), Variable("gitlabMergeRequestIid"),
                                     Variable("GERRIT_CHANGE_NUMBER")});
  const std::string run = FirstSet({Variable("BUILD_NUMBER"), Variable("BUILD_ID")});
  return {.run = run,
          .branch = FirstSet({IfSet("pull/", pull), IfSet("tags/", Variable("TAG_NAME")), Variable("BRANCH_NAME"),
                              ShortBranchName(Variable("GIT_BRANCH"))}),
          .default_branch = Variable("BRANCH_IS_PRIMARY") == "true" && pull.empty() ? Variable("BRANCH_NAME") : "",
          .commit = Variable("GIT_COMMIT"),
          .base_branch = FirstSet({Variable("CHANGE_TARGET"), Variable("ghprbTargetBranch"),
                                   Variable("gitlabTargetBranch"), Variable("GERRIT_BRANCH")}),
          .attempt = run.empty() ? "" : "1",  // A build that is run again gets a new number.
          .job = Variable("STAGE_NAME"),
          .job_url = Variable("BUILD_URL")};
}

CiJobInfo FromCircleCi() {
  // Only a fork has CIRCLE_PR_NUMBER. Every push to a branch that has an open pull request has CIRCLE_PULL_REQUEST.
  const bool is_on_default = config::Branches().IsDefault(Variable("CIRCLE_BRANCH"));
  const std::string open_pull(text::FileName(Variable("CIRCLE_PULL_REQUEST")));
  const std::string pull = FirstSet({Variable("CIRCLE_PR_NUMBER"), is_on_default ? "" : open_pull});
  const bool has_shards = text::ParseNumber<int>(Variable("CIRCLE_NODE_TOTAL")) > 1;
  // A workflow that is run again has a new id, but the same workspace.
  return {
      .run = FirstSet(
          {Variable("CIRCLE_WORKFLOW_WORKSPACE_ID"), Variable("CIRCLE_WORKFLOW_ID"), Variable("CIRCLE_BUILD_NUM")}),
      .branch = FirstSet({IfSet("pull/", pull), IfSet("tags/", Variable("CIRCLE_TAG")), Variable("CIRCLE_BRANCH")}),
      .commit = Variable("CIRCLE_SHA1"),
      .shard = has_shards ? CountedFromOne(Variable("CIRCLE_NODE_INDEX")) + "/" + Variable("CIRCLE_NODE_TOTAL") : "",
      .job = Variable("CIRCLE_JOB"),
      .job_url = Variable("CIRCLE_BUILD_URL")};
}

CiJobInfo FromAzure() {
  // The cells of a matrix have a position too, but only the shards of `parallel: 4` have no name of their own.
  static const text::Pattern kUnnamed(R"((?:__default|Job\d*)?)");
  const bool is_named = !kUnnamed.MatchesWhole(Variable("SYSTEM_JOBNAME"));
  const bool has_shards = !is_named && text::ParseNumber<int>(Variable("SYSTEM_TOTALJOBSINPHASE")) > 1;
  std::vector<std::string> names{Variable("SYSTEM_STAGENAME"), Variable("SYSTEM_PHASENAME"),
                                 is_named ? Variable("SYSTEM_JOBNAME") : ""};
  std::erase_if(names, [](const std::string& name) { return name.empty() || name == "__default"; });
  const std::string pull =
      FirstSet({Variable("SYSTEM_PULLREQUEST_PULLREQUESTNUMBER"), Variable("SYSTEM_PULLREQUEST_PULLREQUESTID")});
  const std::string run = Variable("BUILD_BUILDID");
  const std::string site(text::WithoutTrailingSlashes(Variable("SYSTEM_COLLECTIONURI")));
  return {.run = run,
          .branch = FirstSet({IfSet("pull/", pull), ShortBranchName(Variable("BUILD_SOURCEBRANCH"))}),
          .commit = FirstSet({Variable("SYSTEM_PULLREQUEST_SOURCECOMMITID"), Variable("BUILD_SOURCEVERSION")}),
          .base_branch = ShortBranchName(Variable("SYSTEM_PULLREQUEST_TARGETBRANCH")),
          .attempt = Variable("SYSTEM_JOBATTEMPT"),
          .shard = has_shards ? Variable("SYSTEM_JOBPOSITIONINPHASE") + "/" + Variable("SYSTEM_TOTALJOBSINPHASE") : "",
          .job = fmt::format("{}", fmt::join(names, ".")),
          .job_url = site.empty() ? ""
                                  : fmt::format("{}/{}/_build/results?buildId={}", site,
                                                text::PercentEncoded(Variable("SYSTEM_TEAMPROJECT")), run)};
}

CiJobInfo FromEnvironment() {
  if (!Variable("GITHUB_RUN_ID").empty()) return FromGitHub();
  if (!Variable("CI_PIPELINE_ID").empty()) return FromGitLab();
  if (!Variable("BUILDKITE").empty()) return FromBuildkite();
  if (!Variable("CIRCLECI").empty()) return FromCircleCi();
  if (!Variable("TF_BUILD").empty()) return FromAzure();
  const bool is_jenkins = !FirstSet({Variable("JENKINS_URL"), Variable("JENKINS_HOME")}).empty();
  return is_jenkins ? FromJenkins() : CiJobInfo();
}

}  // namespace

CiJobInfo WithCiEnvironment(CiJobInfo given) {
  const CiJobInfo found = FromEnvironment();
  for (const auto field : {&CiJobInfo::run, &CiJobInfo::branch, &CiJobInfo::default_branch, &CiJobInfo::commit,
                           &CiJobInfo::base_branch, &CiJobInfo::base_commit, &CiJobInfo::attempt, &CiJobInfo::shard,
                           &CiJobInfo::job, &CiJobInfo::job_url, &CiJobInfo::time}) {
    if ((given.*field).empty()) given.*field = found.*field;
  }
  given.branch = ShortBranchName(given.branch);
  return given;
}

bool IsInCi() {
  constexpr std::array kSigns{"CI",
                              "CONTINUOUS_INTEGRATION",
                              "GITHUB_ACTIONS",
                              "GITHUB_RUN_ID",
                              "GITLAB_CI",
                              "CI_PIPELINE_ID",
                              "BUILDKITE",
                              "JENKINS_URL",
                              "JENKINS_HOME",
                              "CIRCLECI",
                              "TF_BUILD",
                              "TEAMCITY_VERSION",
                              "bamboo_buildKey",
                              "CODEBUILD_BUILD_ID",
                              "GO_PIPELINE_NAME",
                              "BUILD_NUMBER",
                              "BUILD_ID"};
  return std::ranges::any_of(kSigns, [](const char* name) {
    const std::string value = text::Lowercase(Variable(name));
    return !value.empty() && value != "false" && value != "0";
  });
}

}  // namespace tcid::cli
