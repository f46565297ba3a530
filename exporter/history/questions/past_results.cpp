#include "history/questions/past_results.h"

#include <algorithm>

namespace tcid::history {

std::vector<FindingsId> FindingsOf(const Stream& stream, std::size_t begin, std::size_t end) {
  std::vector<FindingsId> ids;
  ids.reserve(end - begin);
  for (std::size_t position = begin; position < end; ++position) ids.push_back(stream.runs[position].findings);
  return ids;
}

analysis::TestHistory HistoryBefore(const Timeline& timeline, const Stream& stream, std::size_t end, std::size_t length,
                                    std::optional<TextId> only_model) {
  analysis::TestHistory history(static_cast<int>(length), only_model);
  history.Fill(timeline.findings->PastResultsOf(FindingsOf(stream, end - std::min(end, length), end), 0));
  return history;
}

std::vector<TestResult> NamedTests(const RunResults& results, const RunResults::Model& model) {
  std::vector<TestResult> all;
  results.ForEach(model, [&all](const TestResult& result) {
    if (IsNamed(result.outcome)) all.push_back(result);
  });
  std::ranges::stable_sort(all, {}, &TestResult::shown);
  std::vector<TestResult> merged;
  for (const TestResult& result : all) {
    if (merged.empty() || merged.back().shown() != result.shown()) {
      merged.push_back(result);
    } else {
      merged.back().Merge(result);
    }
  }
  return merged;
}

}  // namespace tcid::history
