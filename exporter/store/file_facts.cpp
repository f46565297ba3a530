#include "store/file_facts.h"

#include "store/facts.h"
#include "text/strings.h"

namespace tcid::store {
namespace {

// Of the tests that ran, since some tools have each shard list the others' tests as skipped. In the formats that do not
// name every test, a model's job stands for its tests.
TestSample SampleOf(const Report& report) {
  std::vector<std::uint32_t> hashes;
  const auto add = [&hashes](std::string_view text, std::uint64_t kind) {
    hashes.push_back(static_cast<std::uint32_t>(text::Fingerprint(text) + kind));
  };
  if (HasCases(report.header.format)) {
    hashes.reserve(report.records.size());
    for (const Record& record : report.records) {
      if (record.status != Status::kSkipped) add(report.Text(record.name), 0);
    }
  }
  const auto format = static_cast<std::uint64_t>(report.header.format);
  for (const Job& job : report.jobs) {
    add(job.suite + "\n" + job.model, (format << 8) + static_cast<std::uint64_t>(job.mode));
  }
  return TestSample(hashes);
}

}  // namespace

FileFacts FactsOf(Report parsed, text::Texts& texts) {
  FileFacts facts{parsed.header, SampleOf(parsed)};
  MoveTexts(parsed, texts);
  facts.packed_report = PackReport(parsed);
  return facts;
}

}  // namespace tcid::store
