#include "history/questions/search.h"

#include <algorithm>
#include <deque>
#include <tuple>
#include <unordered_map>

namespace tcid::history {
namespace {

constexpr std::size_t kRunsWithTestsToSearch = 7;
constexpr std::size_t kTestsOfMessage = 10;
// One search reads about this many failures, which bounds its time.
constexpr std::size_t kFailuresInOneSearch = 4'000'000;

auto FailedLastFirst(const FoundTest& it) {
  const bool failed = IsFailing(it.outcome);
  return std::tuple(!failed, failed ? -it.run().time.time_since_epoch() : Duration(), std::string_view(it.model),
                    std::string_view(it.test));
}

// A long history repeats its texts many times, so each is searched once. Runs must be given from new to old.
class Searcher {
 public:
  Searcher(const Timeline& timeline, const SearchWords& words) : texts_(timeline.texts()), words_(words) {}

  void SearchTests(const Stream& stream, std::size_t position, const RunResults& results) {
    for (const RunResults::Model& in_run : results.models()) {
      SeenModel& model = SeeModel(stream, in_run.name);
      if (has_too_many_tests_) continue;
      for (const TestResult& result : NamedTests(results, in_run))
        SeeTest(stream, position, model, result.shown(), result.outcome);
    }
  }

  // Returns how many there are.
  std::size_t SearchFailures(const Stream& stream, std::size_t position, const RunResults& results) {
    std::size_t failures = 0;
    for (const RunResults::Model& in_run : results.models()) {
      SeenModel* model = nullptr;
      results.ForEachFailureOrFlake(in_run, [&](const TestResult& result) {
        if (!IsFailing(result.outcome)) return;
        ++failures;
        if (model == nullptr) model = &SeeModel(stream, in_run.name);
        const SeenTest& test = SeeTest(stream, position, *model, result.shown(), Outcome::kFailed);
        const auto [message, is_new] = messages_.try_emplace(result.message);
        if (is_new) message->second.words = words_.FoundIn(texts_.Get(result.message));
        const SearchWords::Found in_message = message->second.words;
        if (in_message == 0 || !words_.AreAll(in_message | model->words | test.words)) return;
        if (FoundMessage* found = Found(result.message, message->second))
          AddFailure(stream, position, *model, test, *found);
      });
    }
    return failures;
  }

  SearchResults Finish() && {
    for (auto& [text, message] : found_messages_) results_.messages.push_back(std::move(message));
    results_.has_more = results_.has_more || has_too_many_tests_;
    std::ranges::sort(results_.models, {}, [](const FoundModel& it) {
      return std::tuple(it.model.size(), std::string_view(it.model), it.stream);
    });
    std::ranges::sort(results_.tests, {}, FailedLastFirst);
    std::ranges::stable_sort(results_.messages, std::greater(),
                             [](const FoundMessage& it) { return it.tests.front().run().time; });
    return std::move(results_);
  }

 private:
  struct SeenTest {
    ShownId id;
    SearchWords::Found words = 0;
    std::optional<std::size_t> found;  // Its position in the results.
  };
  struct SeenModel {
    std::string name;
    SearchWords::Found words = 0;
    std::unordered_map<std::uint64_t, SeenTest> tests;  // By the two numbers of their id.
  };
  struct SeenMessage {
    SearchWords::Found words = 0;
    FoundMessage* found = nullptr;
  };

  SeenModel& SeeModel(const Stream& stream, TextId id) {
    const auto [entry, is_new] = models_[stream.id.suite].try_emplace(id);
    SeenModel& model = entry->second;
    if (!is_new) return model;
    model.name = texts_.Get(id);
    model.words = words_.FoundIn(model.name);
    if (words_.AreAll(model.words)) results_.models.push_back({model.name, &stream});
    return model;
  }

  SeenTest& SeeTest(const Stream& stream, std::size_t position, SeenModel& model, ShownId id, Outcome outcome) {
    const auto [entry, is_new] = model.tests.try_emplace(std::uint64_t{NumberOf(id.suffix)} << 32U | NumberOf(id.name));
    SeenTest& test = entry->second;
    if (is_new) {
      std::string text = texts_.Get(id);
      test = {id, words_.FoundIn(text)};
      if (!words_.AreAll(model.words | test.words)) return test;
      has_too_many_tests_ = results_.tests.size() == kMostFound;
      if (has_too_many_tests_) return test;
      test.found = results_.tests.size();
      results_.tests.push_back({model.name, std::move(text), &stream, position, outcome});
    } else if (test.found) {
      FoundTest& found = results_.tests[*test.found];
      if (std::pair(IsFailing(outcome), stream.runs[position].time) >
          std::pair(IsFailing(found.outcome), found.run().time)) {
        std::tie(found.stream, found.position, found.outcome) = std::tuple(&stream, position, outcome);
      }
    }
    return test;
  }

  // Null if there is no room for it.
  FoundMessage* Found(TextId id, SeenMessage& message) {
    if (message.found != nullptr) return message.found;
    const std::string text = texts_.Get(id);
    if (found_messages_.size() == kMostFound && !found_messages_.contains(text)) {
      results_.has_more = true;
      message.words = 0;
      return nullptr;
    }
    return message.found = &found_messages_.try_emplace(text, FoundMessage{.message = text}).first->second;
  }

  void AddFailure(const Stream& stream, std::size_t position, const SeenModel& model, const SeenTest& test,
                  FoundMessage& message) {
    ++message.failures;
    message.first_seen = stream.runs[position].time;
    if (message.has_more_tests) return;
    std::string id = texts_.Get(test.id);
    const auto is_same = [&](const FoundTest& it) { return it.test == id && it.model == model.name; };
    if (std::ranges::any_of(message.tests, is_same)) return;
    message.has_more_tests = message.tests.size() == kTestsOfMessage;
    if (!message.has_more_tests)
      message.tests.push_back({model.name, std::move(id), &stream, position, Outcome::kFailed});
  }

  text::Texts& texts_;
  const SearchWords& words_;
  std::map<std::string, std::unordered_map<TextId, SeenModel>> models_;  // By suite.
  std::unordered_map<TextId, SeenMessage> messages_;
  std::map<std::string, FoundMessage> found_messages_;
  bool has_too_many_tests_ = false;
  SearchResults results_;
};

// A stream's runs whose failures are still to be searched.
struct RunsToSearch {
  const Stream* stream;
  std::size_t end;
  std::vector<RunResults> loaded;  // Of the last few of them.

  Time Newest() const { return end == 0 ? Time::min() : stream->runs[end - 1].time; }

  RunResults TakeNewest(StoredFindings& findings) {
    constexpr std::size_t kLoadedAtOnce = 16;
    if (loaded.empty()) {
      findings.ForEachResults(FindingsOf(*stream, end - std::min(end, kLoadedAtOnce), end),
                              StoredFindings::Times::kWithout,
                              [this](RunResults&& results) { loaded.push_back(std::move(results)); });
    }
    --end;
    RunResults newest = std::move(loaded.back());
    loaded.pop_back();
    return newest;
  }
};

}  // namespace

SearchResults Search(const Timeline& timeline, std::span<const Stream* const> streams, const SearchWords& words,
                     Time end) {
  Searcher searcher(timeline, words);
  std::vector<RunsToSearch> all;
  for (const Stream* stream : streams) all.push_back({stream, stream->runs.CountBefore(end)});
  if (all.empty()) return {};

  // Failures come first and go from new to old, so that they are the ones that get the room.
  std::vector<RunsToSearch> left = all;
  const auto newest = [&left]() -> RunsToSearch& { return *std::ranges::max_element(left, {}, &RunsToSearch::Newest); };
  for (std::size_t read = 0; read < kFailuresInOneSearch && newest().end > 0;) {
    RunsToSearch& next = newest();
    const RunResults results = next.TakeNewest(*timeline.findings);
    read += searcher.SearchFailures(*next.stream, next.end, results);
  }
  for (const RunsToSearch& it : all) {
    for (std::size_t position = it.end; position-- > it.end - std::min(it.end, kRunsWithTestsToSearch);) {
      const FindingsId run = it.stream->runs[position].findings;
      searcher.SearchTests(*it.stream, position, timeline.findings->ResultsOf(run, StoredFindings::Times::kWithout));
    }
  }
  SearchResults results = std::move(searcher).Finish();
  if (newest().end > 0) results.stopped_at = newest().Newest();
  return results;
}

}  // namespace tcid::history
