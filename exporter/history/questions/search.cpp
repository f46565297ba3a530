#include "history/questions/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

#include "results/hash_table.h"
#include "text/strings.h"

namespace tcid::history {
namespace {

constexpr std::size_t kRunsWithTestsToSearch = 7;
constexpr std::size_t kRunsAtOnce = 128;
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
  Searcher(const Timeline& timeline, const SearchWords& words, std::string_view only_message)
      : texts_(timeline.texts()), words_(words), only_message_(only_message) {}

  void SearchTests(const Stream& stream, std::size_t position, const RunResults& results) {
    for (const RunResults::Model& in_run : results.models()) {
      const SearchWords::Found in_model = SeeModel(stream, in_run.name);
      if (has_too_many_tests_) continue;
      results.ForEach(in_run, [&](const TestResult& result) {
        if (IsNamed(result.outcome) && words_.AreAll(in_model | WordsIn(result.shown()))) {
          AddTest({stream, position, in_run.name, result.shown()}, result.outcome);
        }
      });
    }
  }

  // Returns how many there are.
  std::size_t SearchFailures(const Stream& stream, std::size_t position, const RunResults& results) {
    std::size_t failures = 0;
    for (const RunResults::Model& in_run : results.models()) {
      std::optional<SearchWords::Found> in_model;
      results.ForEachFailureOrFlake(in_run, [&](const TestResult& result) {
        ++failures;
        if (!in_model) in_model = SeeModel(stream, in_run.name);
        const TestInRun test{stream, position, in_run.name, result.shown()};
        const SearchWords::Found in_names = *in_model | WordsIn(result.shown());
        if (!has_too_many_tests_ && words_.AreAll(in_names)) AddTest(test, Outcome::kFailed);
        const SearchWords::Found in_message = WordsIn(result.message);
        if (in_message != 0 && words_.AreAll(in_message | in_names)) AddFailure(test, result.message);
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
  struct TestInRun {
    const Stream& stream;
    std::size_t position;
    TextId model;
    ShownId id;
  };

  SearchWords::Found WordsIn(TextId text) {
    if (text == TextId::kEmpty) return 0;
    const std::size_t block = NumberOf(text) / kTextsInBlock;
    if (block >= words_in_text_.size()) words_in_text_.resize(block + 1);
    if (words_in_text_[block].empty()) words_in_text_[block].resize(kTextsInBlock, kNotSearched);
    SearchWords::Found& found = words_in_text_[block][NumberOf(text) % kTextsInBlock];
    if (found == kNotSearched) found = words_.FoundIn(texts_.Get(text));
    return found;
  }

  // A suffix starts with a space, so no word lies in both.
  SearchWords::Found WordsIn(ShownId test) { return WordsIn(test.name) | WordsIn(test.suffix); }

  SearchWords::Found SeeModel(const Stream& stream, TextId model) {
    const SearchWords::Found found = WordsIn(model);
    if (words_.AreAll(found) && found_models_.emplace(stream.id.suite, model).second) {
      results_.models.push_back({texts_.Get(model), &stream});
    }
    return found;
  }

  FoundTest Describe(const TestInRun& test, Outcome outcome) const {
    return {texts_.Get(test.model), texts_.Get(test.id), &test.stream, test.position, outcome};
  }

  // The same on every hardware.
  static std::uint64_t HashOf(const TestInRun& test) {
    const std::uint64_t id = std::uint64_t{NumberOf(test.id.suffix)} << 32U | NumberOf(test.id.name);
    return text::Fingerprint(test.stream.id.suite) + JoinHash(JoinHash(NumberOf(test.model), 0), id);
  }

  void AddTest(const TestInRun& test, Outcome outcome) {
    const std::uint64_t key = HashOf(test);
    if (const std::size_t* known = found_tests_.Find(key)) {
      const auto rank = [](Outcome it, Time time) { return std::tuple(IsFailing(it), time, it == Outcome::kPassed); };
      FoundTest& found = results_.tests[*known];
      if (rank(outcome, test.stream.runs[test.position].time) <= rank(found.outcome, found.run().time)) return;
      std::tie(found.stream, found.position, found.outcome) = std::tuple(&test.stream, test.position, outcome);
    } else if (results_.tests.size() == kMostFound) {
      has_too_many_tests_ = true;
    } else {
      found_tests_.Add(key, results_.tests.size());
      results_.tests.push_back(Describe(test, outcome));
    }
  }

  // Null if there is no room for it, or another is asked for. Two ids can have one text.
  FoundMessage* MessageWithId(TextId id) {
    const auto [known, is_new] = messages_by_id_.try_emplace(id);
    if (!is_new) return known->second;
    const std::string text = texts_.Get(id);
    const std::string hash = fmt::format("{:016x}", text::Fingerprint(text));
    if (!only_message_.empty() && hash != only_message_) return nullptr;
    if (found_messages_.size() == kMostFound && !found_messages_.contains(text)) {
      results_.has_more = true;
      return nullptr;
    }
    return known->second = &found_messages_.try_emplace(text, FoundMessage{hash, text}).first->second;
  }

  void AddFailure(const TestInRun& test, TextId message_id) {
    FoundMessage* message = MessageWithId(message_id);
    if (message == nullptr) return;
    ++message->failures;
    message->first_seen = test.stream.runs[test.position].time;
    const std::size_t known = tests_of_messages_.size();
    tests_of_messages_.Add(JoinHash(HashOf(test), text::Fingerprint(message->id)), true);
    if (tests_of_messages_.size() == known) return;
    if (++message->all_tests <= kTestsOfMessage || !only_message_.empty()) {
      message->tests.push_back(Describe(test, Outcome::kFailed));
    }
  }

  text::Texts& texts_;
  const SearchWords& words_;
  const std::string_view only_message_;
  static constexpr std::size_t kTextsInBlock = 1024;
  static constexpr auto kNotSearched = ~SearchWords::Found{0};
  std::vector<std::vector<SearchWords::Found>> words_in_text_;  // By id, in blocks that are made when needed.
  std::set<std::pair<std::string_view, TextId>> found_models_;  // With their suites.
  HashTable<std::size_t> found_tests_;                          // Their positions in the results.
  std::unordered_map<TextId, FoundMessage*> messages_by_id_;
  HashTable<bool> tests_of_messages_;
  std::map<std::string, FoundMessage> found_messages_;
  bool has_too_many_tests_ = false;
  SearchResults results_;
};

// A stream's runs whose failures are still to be searched.
struct RunsToSearch {
  const Stream* stream;
  std::size_t end;

  Time Newest() const { return end == 0 ? Time::min() : stream->runs[end - 1].time; }
};

}  // namespace

SearchResults Search(const Timeline& timeline, std::span<const Stream* const> streams, const SearchWords& words,
                     std::string_view only_message) {
  Searcher searcher(timeline, words, only_message);
  std::vector<RunsToSearch> all;
  for (const Stream* stream : streams) all.push_back({stream, stream->runs.size()});
  if (all.empty()) return {};

  // Failures come first and go from new to old, so that they are the ones that get the room.
  std::vector<RunsToSearch> left = all;
  const auto newest = [&left]() -> RunsToSearch& { return *std::ranges::max_element(left, {}, &RunsToSearch::Newest); };
  for (std::size_t read = 0; read < kFailuresInOneSearch && newest().end > 0;) {
    RunsToSearch& next = newest();
    Time newest_of_others = Time::min();
    for (const RunsToSearch& other : left) {
      if (&other != &next) newest_of_others = std::max(newest_of_others, other.Newest());
    }
    const std::size_t first =
        std::max(next.stream->runs.CountBefore(newest_of_others), next.end - std::min(next.end, kRunsAtOnce));
    std::vector<FindingsId> runs = FindingsOf(*next.stream, first, next.end);
    std::ranges::reverse(runs);
    timeline.findings->ForEachResults(runs, StoredFindings::Times::kWithout, [&](const RunResults& results) {
      read += searcher.SearchFailures(*next.stream, --next.end, results);
    });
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
