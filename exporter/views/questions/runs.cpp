#include <algorithm>

#include "views/parts.h"
#include "views/questions/questions.h"
#include "views/wording.h"

// Which runs are there?
namespace tcid::views {

enum class RunState { kComplete, kIncomplete, kArriving };

std::string_view Name(RunState state) {
  constexpr std::array kNames{"complete", "incomplete", "arriving"};
  return kNames.at(static_cast<std::size_t>(state));
}

namespace {

struct RunEntry {
  const history::Stream* stream;
  const history::PastRun* run;
  std::optional<history::RunInStream> place;  // Empty while it is held back, since it cannot be asked for yet.
  RunState state = RunState::kArriving;
  int incomplete_models = 0;

  const analysis::ScopeFindings& Over(analysis::Scope scope) const { return (*run->summary)[scope]; }
};

struct RunEntries {
  Listed<RunEntry> runs;
};

Fields<RunEntry> FieldsOf(Of<RunEntry>) {
  using analysis::Scope;
  return {
      "ListedRun",
      {{[](auto& it) { return it.stream->id; }},
       {[](auto& it) { return it.run->summary->Mark(); }},
       {"at", [](auto& it) { return OrNull(it.place ? history::WhenOf(*it.stream, it.place->position) : ""); },
        "The `at` that names this run. Null while it is held back."},
       {"arrived", [](auto& it) { return it.run->arrived_at; }, "When its last file landed."},
       {"job_link", [](auto& it) { return OrNull(it.run->summary->job_url); }},
       {"state", [](auto& it) { return Named<RunState::kArriving>{it.state}; }},
       {[](auto& it) { return TallyOf(it.Over(Scope::kAll)); }},
       {"important_failure_ratio", [](auto& it) { return FailureRatio(it.Over(Scope::kImportant).counts); }},
       {"models", [](auto& it) { return it.Over(Scope::kAll).models; }},
       {"incomplete_models", &RunEntry::incomplete_models},
       {"gaps", [](auto& it) { return GapsOf(*it.run->summary); }, "The shards and files that it is known to lack."},
       {"jump", [](auto& it) { return it.Over(Scope::kImportant).jump; },
        "How far the important models' ratio is above its baseline in a jump, or 0."},
       {"mass_failure", [](auto& it) { return it.run->summary->mass_failure; }}}};
}

Fields<RunEntries> FieldsOf(Of<RunEntries>) { return {"", {{"runs", &RunEntries::runs}}}; }

std::vector<RunEntry> NewestFirst(const Selection& selection) {
  std::vector<RunEntry> entries;
  for (const history::Stream* then : selection.StreamsThen()) {
    const history::Stream* stream = selection.InWholeStream(then->id, 0).stream;
    const std::ptrdiff_t merged = std::ssize(entries);
    for (std::size_t index = then->arriving.size(); index-- > 0;) {
      const history::PastRun& run = then->arriving[index].run;
      if (run.findings != then->runs.back().findings) entries.push_back({stream, &run});
    }
    for (std::size_t position = then->runs.size(); position-- > 0;) {
      entries.push_back({stream, &stream->runs[position], {{stream, position}}});
    }
    std::inplace_merge(entries.begin(), entries.begin() + merged, entries.end(),
                       [](const RunEntry& a, const RunEntry& b) { return a.run->time > b.run->time; });
  }
  return entries;
}

// As the start page counts them for this run: also those that ran fewer tests than on other hardware.
int IncompleteModelsOf(const history::Timeline& timeline, history::RunInStream run) {
  const history::Moment moment =
      history::MomentAt(timeline, std::array{run.stream}, history::LastingWhenOf(run)).value();
  const history::LatestRuns latest(moment.timeline, Time::max(), run.stream->id.branch);
  for (const history::RunView& view : latest.runs()) {
    if (view.stream().id == run.stream->id) return view.IncompleteModels(analysis::Scope::kAll);
  }
  return 0;
}

OrRefusal<RunEntries> AnswerRuns(Asked& asked) {
  RunEntries answer{asked.paging.Cut(NewestFirst(asked.selection))};
  for (RunEntry& entry : answer.runs.items) {
    if (!entry.place || entry.stream->IsArriving(*entry.run)) continue;
    entry.incomplete_models = IncompleteModelsOf(asked.timeline, *entry.place);
    const bool is_whole = entry.incomplete_models == 0 && entry.run->summary->gaps.empty() &&
                          entry.Over(analysis::Scope::kAll).models > 0;
    entry.state = is_whole ? RunState::kComplete : RunState::kIncomplete;
  }
  return answer;
}

Text StateTags(const RunEntry& entry, const std::string& word_for_model) {
  const analysis::RunSummary& run = *entry.run->summary;
  std::string state(Name(entry.state));
  if (entry.state == RunState::kIncomplete && !run.gaps.empty()) {
    state += ": " + run.gaps.front().Describe();
  } else if (entry.incomplete_models > 0) {
    state = Count(entry.incomplete_models, word_for_model) + " incomplete";
  }
  return Joined({Tag(state, entry.state == RunState::kComplete ? Tone::kDim : Tone::kWarning),
                 Tag(run.mass_failure ? "mass failure" : "", Tone::kBad),
                 Tag(run[analysis::Scope::kImportant].jump > 0 ? "jump" : "", Tone::kBad)});
}

Document ShowRuns(const Asked& asked, const RunEntries& answer) {
  using Width = Column::Width;
  const std::string word_for_model = WordForModel(asked);
  Document document{"Runs", Count(answer.runs.total, "run") + ", newest first, counted over all tests"};
  Table& table = document.Add(Section{.id = "runs"})
                     .Add(Table{{{"Run"},
                                 {"Hardware"},
                                 {"Time", Width::kShort},
                                 {"Commit", Width::kShort},
                                 {"Failure rate", Width::kWide},
                                 {"State"},
                                 {"Arrived", Width::kShort},
                                 {"", Width::kShort}},
                                {},
                                "rates"});
  for (const RunEntry& entry : answer.runs.items) {
    const analysis::RunSummary& run = *entry.run->summary;
    const analysis::ScopeFindings& all = entry.Over(analysis::Scope::kAll);
    table.rows.push_back(
        {Text(run.id).To(asked.Url("/", {{"at", entry.place ? history::LastingWhenOf(*entry.place) : ""}})),
         PlaceOf(asked, entry.stream->id), DescribeTime(run.time), CommitText(asked, run.Info("commit")),
         Strong(FormatRate(all.counts), all.counts.Failing() > 0 ? Tone::kBad : Tone::kDim) + " " +
             Picture(Bar{all.counts, all.missing_tests}),
         StateTags(entry, word_for_model), Dim(DescribeTime(entry.run->arrived_at)),
         Joined({Link("changes", entry.place ? asked.ChangesUrl(*entry.place) : ""), Link("job", run.job_url)})});
  }
  if (answer.runs.total == 0)
    document.Say("There is no run yet. " + Link("The start page says how to send one.", asked.Url("/")));
  document.Add(asked.Pager(answer.runs.total));
  return document;
}

}  // namespace

Question RunsQuestion() {
  return Answered({.page_path = "/runs",
                   .api_path = "/api/v1/runs",
                   .name = "runs",
                   .tab = "Runs",
                   .summary = "The runs, newest first."},
                  AnswerRuns, ShowRuns);
}

}  // namespace tcid::views
