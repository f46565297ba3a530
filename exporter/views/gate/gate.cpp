#include <fmt/core.h>

#include <algorithm>

#include "gate/commit_verdict.h"
#include "gate/stored_runs.h"
#include "text/strings.h"
#include "views/document/writers.h"
#include "views/gate/baseline.h"
#include "views/gate/pull_requests.h"
#include "views/gate/verdict.h"
#include "views/parts.h"
#include "views/questions/questions.h"
#include "views/wording.h"

// What is the verdict on one commit of a branch that is not tracked?
namespace tcid::views {
namespace {

OrRefusal<bool> Switch(const Request& request, const std::string& name) {
  const std::string value = request.Parameter(name);
  if (value == "1" || value == "true") return true;
  if (value.empty() || value == "0" || value == "false") return false;
  return BadRequest(name + " must be 1 or 0");
}

OrRefusal<gate::CommitQuery> CommitQueryOf(const Asked& asked) {
  const OrRefusal<bool> allows_subset =
      CheckGateRequest(asked).and_then([&asked] { return Switch(asked, "allow_subset"); });
  if (!allows_subset) return Refuse(allows_subset.error());
  static const text::Pattern kShard(R"((?:\d+(?:/\d+)?)?)");
  if (!kShard.MatchesWhole(asked.Parameter("shard"))) return BadRequest("shard must be like 2 or 2/4");
  gate::CommitQuery query{
      .stream = {asked.Parameter("hardware"), asked.Parameter("suite"),
                 asked.timeline.config->StreamBranch(asked.Parameter("branch"))},
      .commit = asked.Parameter("commit"),
      .run = asked.Parameter("run").empty() ? std::string(text::Trim(asked.Parameter("at"))) : asked.Parameter("run"),
      .job = asked.Parameter("job"),
      .shard = asked.Parameter("shard"),
      .base_branch = asked.Parameter("base_branch"),
      .base = asked.Parameter("base"),
      .extent = *allows_subset ? gate::Extent::kSubset : gate::Extent::kWholeSuite};
  const std::string without = asked.Parameter("without");
  for (const std::string_view name : text::Split(without, ',')) {
    if (!name.empty()) query.without.emplace(name);
  }
  return query;
}

// With no `paging`, it lists as much as fits a comment.
OrRefusal<ListedVerdict> Judge(const Asked& asked, Paging* paging) {
  OrRefusal<gate::CommitQuery> query = CommitQueryOf(asked);
  if (!query) return Refuse(query.error());
  gate::CommitVerdict answer = gate::JudgeCommit(asked.timeline, *query);
  if (answer.runs.empty() && query->run.empty() && query->commit.empty()) {
    const std::map<std::string, RefusedUpload> refused = RefusedUploads(asked.timeline);
    if (refused.contains(query->stream.branch)) query->run = refused.at(query->stream.branch).run;
    if (!query->run.empty()) answer = gate::JudgeCommit(asked.timeline, *query);
  }
  const bool is_tracked = std::ranges::all_of(asked.timeline.config->sources, [&asked](const config::Source& it) {
    return it.branches.IsTracked(asked.Parameter("branch"));
  });
  // A job that knows what it asks for may be ahead of the first upload.
  const bool may_come = !query->commit.empty() || !asked.Parameter("run").empty() ||
                        Switch(asked, "check").value_or(false) || (query->run.empty() && !answer.runs.empty());
  if (answer.judged.empty() && answer.verdict.problems.empty() && (!may_come || is_tracked)) {
    return Refuse({404,
                   fmt::format("there is no such run of {}; it may have expired, or the branch may be a tracked one",
                               asked.Parameter("branch")),
                   {{"See the pull requests that have a run", asked.Url("/pull-requests", {{"branch", ""}})}}});
  }
  ListedVerdict verdict = ListVerdict(std::move(answer.verdict), paging);
  for (std::size_t index = 0; index < answer.judged.size(); ++index) verdict.suites[index].run = answer.judged[index];
  return verdict;
}

OrRefusal<ListedVerdict> AnswerGate(Asked& asked) { return Judge(asked, &asked.paging); }

struct RunOfBranch {
  RunMark mark;
  std::map<std::string, std::string> jobs;  // Their names, by their addresses.
};

// Each id once, whatever hardware it ran on. Newest first.
std::vector<RunOfBranch> RunsOfBranch(const gate::StoredRuns& stored) {
  std::vector<RunOfBranch> runs;
  for (const gate::StoredRun& each : stored.all()) {
    auto run = std::ranges::find(runs, each.run.Label(), [](const RunOfBranch& it) { return it.mark.id; });
    if (run == runs.end())
      run = runs.insert(runs.begin(), {.mark = {each.run.when.time, each.files.Commit(), each.run.Label()}});
    for (const runs::RunFile& file : each.files.files) {
      const StatedPlacePtr& stated = file.place.stated;
      if (stated && !stated->job_url.empty())
        run->jobs.try_emplace(stated->job_url, stated->job.empty() ? "job" : stated->job);
    }
  }
  return runs;
}

Text JobLinks(const RunOfBranch& run) {
  std::vector<Text> links;
  for (const auto& [url, name] : run.jobs) links.push_back(Link(name, url));
  return Joined(First(links, 10).items, " · ");
}

Document ShowGate(const Asked& asked, const ListedVerdict& verdict) {
  using Width = Column::Width;
  const gate::CommitQuery query = CommitQueryOf(asked).value();
  const std::string& branch = query.stream.branch;
  Document document = VerdictDocument(verdict, asked.prefix, &asked);
  document.note = branch;
  document.controls.emplace_back(Form{asked.prefix + "/search",
                                      {{"q", "Search", "", "search", "Search its failures"}},
                                      "Search",
                                      {{"pull_request", branch}}});
  const auto url_of = [&asked](const RunOfBranch& run) {
    return asked.UrlWith({{"run", run.mark.id}, {"at", ""}, {"commit", ""}});
  };
  std::vector<RunOfBranch> runs = RunsOfBranch(gate::StoredRuns(asked.timeline, branch));
  const auto shown = std::ranges::find_if(runs, [&verdict](const RunOfBranch& run) {
    return std::ranges::any_of(verdict.suites,
                               [&run](const ListedSuite& it) { return it.run && it.run->id == run.mark.id; });
  });
  if (shown != runs.end()) {
    const Text run =
        Joined({fmt::format("{} of {}", Capitalized(NameOfRun(shown->mark.id)), DescribeTime(shown->mark.time)),
                CommitText(asked, shown->mark.commit)},
               " at ");
    document.blocks.push_front({Paragraph{Joined({run, JobLinks(*shown)}, " · ")}});
    if (shown != runs.begin()) {
      document.blocks.push_front({Notice{"This is not the newest run. " +
                                         Link("See " + NameOfRun(runs.front().mark.id), url_of(runs.front()))}});
    }
  }

  const Listed<RunOfBranch> listed = Paging(asked.paging).Cut(std::move(runs));
  Section& section = document.Add(Section{Count(listed.total, "run"), "newest first", "runs"});
  Table& table = section.Add(Table{{{"Run"}, {"Time", Width::kShort}, {"Commit", Width::kShort}, {"Verdict"}, {}}});
  for (const RunOfBranch& run : listed.items) {
    gate::CommitQuery of_run = query;
    of_run.commit.clear();
    of_run.run = run.mark.id;
    table.rows.push_back(
        {Text(run.mark.id).To(url_of(run)), DescribeTime(run.mark.time), CommitText(asked, run.mark.commit),
         VerdictTag(ListVerdict(gate::JudgeCommit(asked.timeline, of_run).verdict, nullptr)), JobLinks(run)});
  }
  section.Add(asked.Pager(listed.total, "#runs"));
  return document;
}

// As JSON, Markdown or text. With `check`, its status tells the verdict too.
OrRefusal<Reply> GateReply(Asked& asked) {
  constexpr std::array kStatusOfState{200, 409, 503};
  const std::string format = asked.Parameter("format");
  const bool is_json = format.empty() || format == "json";
  const OrRefusal<bool> checks = Switch(asked, "check");
  const auto verdict =
      checks.and_then([&](bool /*checks*/) { return Judge(asked, is_json ? &asked.paging : nullptr); });
  if (!verdict) return Refuse(verdict.error());
  Reply reply;
  if (is_json) {
    // A verdict that fits on one page is exactly what the command prints.
    const bool has_pages = asked.paging.total > asked.paging.per_page;
    reply = JsonReply(has_pages ? WithPaging(ToJson(*verdict), asked) : ToJson(*verdict));
  } else if (const Document document = VerdictDocument(*verdict, asked.timeline.config->external_url);
             format == "markdown") {
    reply = {.content_type = "text/markdown; charset=utf-8",
             .body = AsMarkdown(document, MarkdownPlace::kComment, kJsonListsAll)};
  } else {
    reply = {.content_type = "text/plain; charset=utf-8", .body = ForTerminal(document, Palette::kNone, kJsonListsAll)};
  }
  if (*checks) reply.status = kStatusOfState.at(static_cast<std::size_t>(verdict->state));
  return reply;
}

}  // namespace

Question GateQuestion() {
  return Answered(
      {.page_path = "/gate",
       .api_path = "/api/v1/gate",
       .name = "gate",
       .summary =
           "The gate's verdict on one commit of a branch that is not tracked. `gate --format json` prints the same.",
       .takes = Question::Takes::kNothing,
       .parameters = {{"branch", "The pull request, such as pull/12.", {}, true},
                      {"hardware", "Only this hardware."},
                      {"suite", "Only this suite."},
                      {"commit", "By default that of the newest run."},
                      {"run", "The id of a run, which stands for its commit."},
                      {"at", "The same, or a date."},
                      {"job", "Only the files of this job."},
                      {"shard", "Only the files of this shard."},
                      {"without", "Hardwares, suites and jobs not to wait for, with commas between them."},
                      {"format", "By default JSON.", {"json", "markdown", "text"}},
                      {"check",
                       "With 1, the status is 409 if the gate fails, and 503 with Retry-After while it is waiting."},
                      {"base", "The commit or the run to compare with."},
                      {"base_branch", "The tracked branch to compare with."},
                      {"allow_subset", "With 1, the run may lack many of the tests."}},
       .per_page = 20,
       .per_page_in_json = kLongestPage,
       .api_reply = GateReply},
      AnswerGate, ShowGate);
}

}  // namespace tcid::views
