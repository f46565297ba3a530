#include "history/questions/test_story.h"

#include <algorithm>

#include "history/flakiness.h"
#include "results/sorted.h"

namespace tcid::history {
namespace {

using Times = StoredFindings::Times;

// Looks for a test in each of a stream's runs, from the newest to the oldest, under whatever ids it has had.
class TestFollower {
 public:
  TestFollower(const Timeline& timeline, const Stream& stream, const std::string& id)
      : whole_ids_(timeline.texts().FindIds(id)) {
    // A run that has only model_results.json names the test by its cut id.
    if (stream.runs.back().summary->ids == TestIdForm::kMayBeCut) cut_ids_ = timeline.texts().FindIds(CutId(id));
  }

  bool KnowsNoSuchId() const { return whole_ids_.empty() && cut_ids_.empty(); }

  // What the run names, by GPU mode.
  std::vector<TestResult> Find(const RunResults& results, const RunResults::Model& model) {
    std::vector<TestResult> found = FindShown(whole_ids_, results, model);
    const auto followed = keys_.find(model.name);
    if (found.empty() && followed != keys_.end()) {
      for (const TestKey key : followed->second) found.push_back(results.Find(model, key));
      std::erase_if(found, [](const TestResult& it) { return !IsNamed(it.outcome); });
    }
    if (found.empty()) found = FindShown(cut_ids_, results, model);
    if (found.empty()) return found;
    std::vector<TestKey>& keys = keys_[model.name_before == TextId::kEmpty ? model.name : model.name_before];
    keys.clear();
    for (const TestResult& result : found) keys.push_back(results.KeyBefore(model, result.test));
    return found;
  }

 private:
  static std::vector<TestResult> FindShown(const std::vector<ShownId>& ids, const RunResults& results,
                                           const RunResults::Model& model) {
    std::vector<TestResult> found;
    for (const ShownId id : ids) {
      for (const RunResults::Range& range : results.RangesOf(model)) {
        if (range.suffix != id.suffix || NumberOf(id.name) - NumberOf(range.first.name) >= range.size) continue;
        const TestResult result = results.Find(model, {id.name, range.first.cell, range.first.mode});
        if (IsNamed(result.outcome)) found.push_back(result);
      }
    }
    return found;
  }

  const std::vector<ShownId> whole_ids_;
  std::vector<ShownId> cut_ids_;
  std::map<TextId, std::vector<TestKey>> keys_;  // By model, as the runs before the last one that named it have them.
};

// What a stream's runs say about the test. Reading a year of runs is the costly part, so it is done once.
struct Sightings {
  std::map<TextId, std::vector<ResultInRun>> named;  // By the newest name of the model, oldest first.
  // By position, the outcome of the tests that the run does not name.
  struct Unnamed {
    Outcome absent = Outcome::kNotRun;                 // In a model that the run lacks.
    std::vector<std::pair<TextId, Outcome>> by_model;  // Where it is another.
  };
  std::vector<Unnamed> unnamed;

  Outcome UnnamedOutcome(std::size_t position, TextId model) const {
    const auto& [absent, others] = unnamed[position];
    const auto* other = FindSorted(others, model, &std::pair<TextId, Outcome>::first);
    return other != nullptr ? other->second : absent;
  }
};

Sightings LookFor(const std::string& id, const Timeline& timeline, const Stream& stream, std::size_t timed_runs) {
  TestFollower follower(timeline, stream, id);
  if (follower.KnowsNoSuchId()) return {};
  Sightings seen{.unnamed = std::vector<Sightings::Unnamed>(stream.runs.size())};
  std::vector<FindingsId> runs = FindingsOf(stream, 0, stream.runs.size());
  std::ranges::reverse(runs);
  std::size_t position = runs.size();
  std::map<TextId, TextId> newest_names;  // Of the models that were renamed.
  const auto look_in = [&](const RunResults& results) {
    Sightings::Unnamed& unnamed = seen.unnamed[--position];
    unnamed.absent = results.FindModel(TextId::kEmpty).OutcomeOfUnnamedTests();
    for (const RunResults::Model& model : results.models()) {
      const TextId name = newest_names.contains(model.name) ? newest_names.at(model.name) : model.name;
      if (model.name_before != TextId::kEmpty) newest_names[model.name_before] = name;
      if (const Outcome own = model.OutcomeOfUnnamedTests(); own != unnamed.absent)
        unnamed.by_model.emplace_back(name, own);
      const std::vector<TestResult> found = follower.Find(results, model);
      for (std::size_t index = found.size(); index-- > 0;)
        seen.named[name].push_back({found[index], position, model.name});
    }
    if (!newest_names.empty()) std::ranges::sort(unnamed.by_model);
  };
  const std::size_t timed = std::min(runs.size(), timed_runs);
  timeline.findings->ForEachResults(std::span(runs).first(timed), Times::kWith, look_in);
  timeline.findings->ForEachResults(std::span(runs).subspan(timed), Times::kWithout, look_in);
  for (auto& [model, results] : seen.named) std::ranges::reverse(results);
  return seen;
}

std::vector<ResultInRun> ResultInEachRun(const Sightings& seen, TextId model, std::span<const ResultInRun> named) {
  std::vector<ResultInRun> results;
  for (std::size_t position = 0; position < seen.unnamed.size(); ++position) {
    results.push_back({{.outcome = seen.UnnamedOutcome(position, model)}, position, model});
  }
  for (const ResultInRun& result : named) {
    results[result.position].Merge(result);
    results[result.position].model = result.model;
  }
  const auto may_exist = [](const ResultInRun& it) { return IsNamed(it.outcome) || it.outcome == Outcome::kNotFailed; };
  results.erase(results.begin(), std::ranges::find_if(results, may_exist));
  return results;
}

template <typename Item>
std::optional<Item> RankOfTest(const analysis::Ranking<Item>& ranking, const TestInStream& test, std::string_view id) {
  const bool may_be_cut = test.stream->runs.back().summary->ids == TestIdForm::kMayBeCut;
  const auto item = std::ranges::find_if(ranking.items, [&](const Item& it) {
    return it.model == test.model && (it.test == id || (may_be_cut && it.test == CutId(id)));
  });
  return item == ranking.items.end() ? std::nullopt : std::optional(*item);
}

// The letter that the analysis gives each of the test's results.
char LetterIn(const TestInStream& test, const ResultInRun& result) {
  return analysis::LetterOf(result, result.outcome, test.fails_as);
}

template <typename Wanted>
std::optional<std::size_t> LastRunWith(const std::vector<ResultInRun>& results, const Wanted& wanted) {
  const auto last = std::find_if(results.rbegin(), results.rend(), wanted);
  return last == results.rend() ? std::nullopt : std::optional(last->position);
}

}  // namespace

int TestInStream::Count(Outcome outcome) const {
  return static_cast<int>(std::ranges::count(results, outcome, &ResultInRun::outcome));
}

std::optional<std::size_t> TestInStream::LastFailure() const {
  return LastRunWith(results, [](const ResultInRun& it) { return IsFailing(it.outcome); });
}

std::optional<std::size_t> TestInStream::LastPass() const {
  return LastRunWith(results, [this](const ResultInRun& it) { return LetterIn(*this, it) == analysis::kPass; });
}

std::optional<std::size_t> TestInStream::FailingSince() const {
  const auto last_seen =
      LastRunWith(results, [this](const auto& it) { return LetterIn(*this, it) != analysis::kUnseen; });
  if (!last_seen || last_seen != LastFailure()) return std::nullopt;
  const std::optional<std::size_t> last_pass = LastPass();
  const auto first = std::ranges::find_if(results, [last_pass](const ResultInRun& it) {
    return IsFailing(it.outcome) && (!last_pass || it.position > *last_pass);
  });
  return first == results.end() ? std::nullopt : std::optional(first->position);
}

TestStory StoryOf(const Timeline& timeline, std::span<const Stream* const> streams, const std::string& id,
                  std::size_t timed_runs) {
  std::vector<Sightings> seen;
  std::map<std::string, std::map<std::string, TextId>> models_by_suite;
  for (const Stream* stream : streams) {
    for (const auto& [model, results] : seen.emplace_back(LookFor(id, timeline, *stream, timed_runs)).named) {
      models_by_suite[stream->id.suite].emplace(timeline.texts().Get(model), model);
    }
  }

  // A hardware that names only failures belongs to the story even if the test has never failed on it.
  TestStory story{.id = id};
  for (std::size_t number = 0; number < streams.size(); ++number) {
    const Stream& stream = *streams[number];
    for (const auto& [name, model] : models_by_suite[stream.id.suite]) {
      TestInStream test{.stream = &stream, .model = name, .by_mode = std::move(seen[number].named[model])};
      test.results = ResultInEachRun(seen[number], model, test.by_mode);
      if (test.results.empty()) continue;
      for (const ResultInRun& result : test.by_mode) {
        if (IsFailing(result.outcome)) test.fails_as = analysis::FailsAsIn(result);
      }
      const analysis::Rankings rankings = timeline.findings->RankingsOf(stream.runs.back().findings);
      test.flaky = RankOfTest(FlakiestTests(timeline, stream.id, stream.runs.back(), Time::max()), test, id);
      test.slowdown = RankOfTest(rankings.slower_tests, test, id);
      story.streams.push_back(std::move(test));
    }
  }
  return story;
}

std::vector<StoryEntry> EntriesOf(const TestStory& story) {
  std::vector<StoryEntry> entries;
  for (const TestInStream& test : story.streams) {
    const auto merged = std::ssize(entries);
    for (auto result = test.results.rbegin(); result != test.results.rend(); ++result) {
      entries.push_back({.test = &test, .result = *result});
    }
    std::inplace_merge(entries.begin(), entries.begin() + merged, entries.end(),
                       [](const StoryEntry& a, const StoryEntry& b) { return a.run().time > b.run().time; });
  }
  return entries;
}

void AddDetails(const Timeline& timeline, std::span<StoryEntry> entries) {
  for (StoryEntry& entry : entries) {
    const TestInStream& test = *entry.test;
    const std::span<const ResultInRun> named(
        std::ranges::lower_bound(test.by_mode, entry.result.position, {}, &ResultInRun::position),
        std::ranges::upper_bound(test.by_mode, entry.result.position, {}, &ResultInRun::position));
    const RunResults results =
        timeline.findings->ResultsOf(entry.run().findings, named.empty() ? Times::kWithout : Times::kWith);
    const RunResults::Model& model = results.FindModel(entry.result.model);
    const bool may_have_links = entry.run().summary->ids == TestIdForm::kMayBeCut;
    const auto links = may_have_links ? timeline.findings->JobLinksOf(entry.run().findings)[entry.result.model]
                                      : PerMode<std::string>();
    const auto link_of = [&](GpuMode mode) { return links[mode].empty() ? entry.run().summary->job_url : links[mode]; };
    for (ResultInRun result : named) {
      result.time = results.Find(model, result.test).time;
      entry.result.time = std::max(entry.result.time, result.time);
      const std::string message = timeline.texts().Get(results.MessageOf(model, result.test));
      if (result.test == entry.result.test) entry.message = message;
      entry.modes.push_back({result, message, link_of(result.test.mode)});
    }
    entry.job_url = link_of(entry.result.test.mode);
  }
}

}  // namespace tcid::history
