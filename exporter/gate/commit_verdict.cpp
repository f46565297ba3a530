#include "gate/commit_verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "gate/fixed_baseline.h"
#include "gate/stored_runs.h"
#include "gate/usual_jobs.h"
#include "runs/gaps.h"
#include "runs/load_run.h"
#include "runs/missing_shards.h"
#include "text/commits.h"
#include "text/dates.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::gate {
namespace {

bool Fits(const std::string& wanted, std::string_view name) { return wanted.empty() || wanted == name; }

class CommitJudge {
 public:
  CommitJudge(const history::Timeline& timeline, const CommitQuery& query)
      : timeline_(timeline),
        query_(query),
        store_(*timeline.store),
        stored_(timeline, query.stream.branch),
        unread_(timeline.config->sources, store_),
        shard_(text::Before(query.shard, "/")) {}

  CommitVerdict Judge() && {
    for (const StoredRun& each : stored_.all()) {
      if (std::ranges::count(answer_.runs, each.run.Label()) == 0) answer_.runs.push_back(each.run.Label());
    }
    const StoredRun* newest = NewestRunAskedFor();
    commit_ = newest == nullptr ? query_.commit : newest->files.Commit();
    run_ = newest == nullptr ? query_.run : newest->run.Label();
    JobsByStream usual;
    if (newest != nullptr && !IsOfOnePart()) {
      usual = UsualJobs(timeline_, query_.stream.branch, commit_.empty() ? run_ : commit_,
                        stored_.FirstUploadOf(run_).value());
    }
    const std::map<StreamId, const StoredRun*> runs = RunsOfCommit();
    for (const auto& [stream, run] : runs) {
      const auto jobs = usual.extract({stream.hardware, stream.suite});
      JudgeRun(*run, jobs ? jobs.mapped() : std::set<std::string>());
    }
    NoteUnreadFiles(runs);
    GateVerdict& verdict = answer_.verdict;
    for (const auto& [stream, jobs] : usual) {
      const bool is_left_out = query_.without.contains(stream.hardware) || query_.without.contains(stream.suite);
      if (IsAskedFor(stream) && !is_left_out) verdict.waiting_for.push_back(stream.Describe());
    }
    if (verdict.suites.empty() && verdict.waiting_for.empty()) verdict.waiting_for.emplace_back("the first results");
    return std::move(answer_);
  }

 private:
  bool IsOfOnePart() const { return !query_.job.empty() || !shard_.empty(); }

  bool IsAskedFor(const StreamId& stream) const {
    return Fits(query_.stream.hardware, stream.hardware) && Fits(query_.stream.suite, stream.suite);
  }

  bool IsAskedFor(const sources::Placement& place) const {
    return Fits(shard_, place.shard) && Fits(query_.job, place.stated ? place.stated->job : "");
  }

  bool IsOfCommit(const std::string& commit, const std::string& run) const {
    return commit.empty() || commit_.empty() ? run == run_ : text::AreSameCommit(commit, commit_);
  }

  // On any hardware, so that one which lags behind is waited for. An id goes before a date.
  const StoredRun* NewestRunAskedFor() const {
    const std::optional<Time> date = text::ParseDate(query_.run);
    const StoredRun* newest = nullptr;
    const StoredRun* of_day = nullptr;
    const auto began = [this](const StoredRun& it) {
      const auto first = std::ranges::find_if(
          stored_.all(), [&it](const StoredRun& other) { return other.run.Label() == it.run.Label(); });
      return first - stored_.all().begin();
    };
    for (const StoredRun& each : stored_.all()) {
      if (!Fits(query_.commit, each.files.Commit()) && !text::AreSameCommit(query_.commit, each.files.Commit()))
        continue;
      // The slow hardware of an older run may report after a newer run has begun.
      if (Fits(query_.run, each.run.Label()) && (newest == nullptr || began(each) >= began(*newest))) newest = &each;
      if (Midnight(each.run.when.time) == date) of_day = &each;
    }
    return newest != nullptr ? newest : of_day;
  }

  // In each stream the run that was asked for, or else its last run of the commit.
  std::map<StreamId, const StoredRun*> RunsOfCommit() const {
    std::map<StreamId, const StoredRun*> runs;
    for (const StoredRun& each : stored_.all()) {
      if (!IsAskedFor(each.stream) || !IsOfCommit(each.files.Commit(), each.run.Label())) continue;
      const StoredRun*& chosen = runs[each.stream];
      if (chosen == nullptr || chosen->run.Label() != run_) chosen = &each;
    }
    return runs;
  }

  // Other workflows of the commit have runs of their own. Each job counts as it last ran.
  runs::RunFiles WithOtherJobs(const StoredRun& chosen) const {
    runs::RunFiles all = chosen.files;
    for (std::size_t index = stored_.all().size(); index-- > 0;) {
      const StoredRun& other = stored_.all()[index];
      if (other.stream != chosen.stream || !IsOfCommit(other.files.Commit(), other.run.Label())) continue;
      const std::set<std::string> known = all.Jobs();
      const std::size_t before = all.files.size();
      std::ranges::copy_if(other.files.files, std::back_inserter(all.files), [&known](const runs::RunFile& it) {
        return it.place.stated && !known.contains(it.place.stated->job);
      });
      if (all.files.size() > before) all.gaps.insert(all.gaps.end(), other.files.gaps.begin(), other.files.gaps.end());
    }
    return all;
  }

  void JudgeRun(const StoredRun& stored, const std::set<std::string>& usual_jobs) {
    runs::RunFiles files = WithOtherJobs(stored);
    if (IsOfOnePart()) {
      std::erase_if(files.files, [this](const runs::RunFile& it) { return !IsAskedFor(it.place); });
      if (files.files.empty()) return;
      files.gaps.clear();
      const std::string shards = shard_.empty() ? runs::MissingShards(files) : "";
      if (!shards.empty()) files.gaps.push_back({Gap::Kind::kMissingShards, shards});
    }
    std::vector<std::string> awaited;
    std::erase_if(files.gaps, [&awaited](const Gap& gap) {
      if (gap.kind == Gap::Kind::kMissingShards) awaited.push_back(gap.words);
      return gap.kind == Gap::Kind::kMissingShards;
    });

    const auto keep_texts = store_.KeepTexts();
    runs::JunitNames names;
    Run run = runs::MergeFiles(stored.stream, files, timeline_.config->analysis, store_, names);
    run.time = stored.run.when.time;
    const Baseline baseline =
        FixedBaseline(timeline_,
                      {.stream = {stored.stream.hardware, stored.stream.suite, query_.base_branch},
                       .suite_was_chosen = true,
                       .base = query_.base},
                      stored_, stored.run.Label());
    const std::set<std::string> jobs = files.Jobs();
    const auto judge = [&](Extent extent) {
      return gate::Judge(run, store_.texts(), baseline, extent, jobs.size() == 1 ? *jobs.begin() : "");
    };
    SuiteVerdict verdict = judge(IsOfOnePart() || !awaited.empty() ? Extent::kSubset : query_.extent);
    // If there are as many jobs as usual and no test is missing, one has only been renamed.
    if (awaited.empty() && (jobs.size() < usual_jobs.size() || !verdict.no_longer_run.empty())) {
      for (const std::string& job : usual_jobs) {
        if (!jobs.contains(job) && !query_.without.contains(job))
          awaited.push_back(job.empty() ? "the job with no name" : "the job " + job);
      }
      if (!awaited.empty()) verdict = judge(Extent::kSubset);
    }
    if (IsOfOnePart() || !awaited.empty()) verdict.no_longer_run.clear();
    verdict.is_waiting = !awaited.empty();
    const std::string place = StreamId{stored.stream.hardware, stored.stream.suite}.Describe();
    for (const std::string& part : awaited)
      answer_.verdict.waiting_for.push_back(text::Printable(fmt::format("{} on {}", part, place)));
    answer_.verdict.suites.push_back(std::move(verdict));
    answer_.judged.push_back({run.time, stored.files.Commit(), stored.run.Label()});
  }

  // A whole run has its unread files among its gaps. These are the others.
  void NoteUnreadFiles(const std::map<StreamId, const StoredRun*>& runs) {
    std::vector<std::string>& problems = answer_.verdict.problems;
    for (const auto& in_folder : unread_.by_folder()) {
      const runs::UnreadFile& file = in_folder.second;
      const StatedPlacePtr& stated = file.place.stated;
      if (!stated || file.source->branches.StreamBranch(file.place.branch) != query_.stream.branch) continue;
      if (!Fits(query_.stream.hardware, file.place.hardware) || !IsAskedFor(file.place)) continue;
      if (!IsOfCommit(stated->commit, stated->run) ||
          (!stated->suite.empty() && !Fits(query_.stream.suite, stated->suite)))
        continue;
      const auto has_a_say = [&](const auto& it) {
        const StoredRun& run = *it.second;
        const auto is_later = [&](const runs::RunFile& other) {
          return IsAskedFor(other.place) && other.place.attempt > file.place.attempt;
        };
        return run.stream.hardware == file.place.hardware &&
               (!IsOfOnePart() || std::ranges::any_of(run.files.files, is_later));
      };
      if (std::ranges::none_of(runs, has_a_say))
        problems.push_back(text::Printable(fmt::format("{} could not be read: {}.", file.path, file.problem)));
    }
    if (!query_.commit.empty() || !query_.run.empty()) return;
    for (const auto& [stream, run] : runs) {
      for (const std::string& file : unread_.NewerThan(run->run, stream, store_))
        problems.push_back("Of a newer run, " + file);
    }
  }

  const history::Timeline& timeline_;
  const CommitQuery& query_;
  store::Store& store_;
  const StoredRuns stored_;
  const runs::UnreadFiles unread_;
  const std::string shard_;
  std::string commit_;  // That is judged. It may be empty, and the run's id then stands for it.
  std::string run_;
  CommitVerdict answer_;
};

}  // namespace

CommitVerdict JudgeCommit(const history::Timeline& timeline, const CommitQuery& query) {
  return CommitJudge(timeline, query).Judge();
}

}  // namespace tcid::gate
