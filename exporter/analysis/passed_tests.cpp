#include "analysis/passed_tests.h"

#include <algorithm>

#include "text/strings.h"

namespace tcid::analysis {
namespace {

std::uint32_t HashOfId(std::string_view id) { return static_cast<std::uint32_t>(text::Fingerprint(id)); }

// The entry for `hash` among the sorted entries from `begin` to `end`, or null.
template <typename Entry>
Entry* EntryFor(std::uint32_t hash, Entry* begin, Entry* end) {
  Entry* found = std::partition_point(begin, end, [hash](const PassedTest& it) { return it.id_hash < hash; });
  return found != end && found->id_hash == hash ? found : nullptr;
}

}  // namespace

void RecordPasses(const TestList& passes, TestIdForm ids, int run, int oldest_run, PassedTests& passed) {
  const auto known = std::ssize(passed);
  const auto record = [&](std::string_view id) {
    const std::uint32_t hash = HashOfId(id);
    if (PassedTest* test = EntryFor(hash, passed.data(), passed.data() + known)) {
      test->last_run = run;
    } else {
      passed.push_back({hash, run, run});
    }
  };
  passes.ForEach([&](std::string_view id) {
    record(id);
    if (ids == TestIdForm::kMayBeCut && CutId(id) != id) record(CutId(id));
  });
  if (std::ssize(passed) > known) {
    std::ranges::sort(passed, {}, &PassedTest::id_hash);
    const auto same = [](const PassedTest& a, const PassedTest& b) { return a.id_hash == b.id_hash; };
    passed.erase(std::unique(passed.begin(), passed.end(), same), passed.end());
  }
  std::erase_if(passed, [oldest_run](const PassedTest& test) { return test.last_run < oldest_run; });
}

const PassedTest* FindPassed(const PassedTests& passed, std::string_view id) {
  return EntryFor(HashOfId(id), passed.data(), passed.data() + passed.size());
}

}  // namespace tcid::analysis
