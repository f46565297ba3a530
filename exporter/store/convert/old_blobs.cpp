#include "store/convert/old_blobs.h"

#include <fmt/format.h>

#include "store/packing.h"
#include "text/strings.h"

namespace tcid::store::convert {
namespace {

struct OldSuiteSize : SuiteSize {};
struct OldSuite : JunitSuite {};
struct OldBisectedTest : BisectedTest {};

struct Header1 {
  ReportHeader header;
  std::vector<OldSuiteSize> suites;

  ReportHeader Converted() && {
    header.suites.assign(suites.begin(), suites.end());
    return std::move(header);
  }
};

struct Header2 : Header1 {};

struct OldFailure {
  std::string test;
  GpuMode mode = GpuMode::kUnknown;
  Status status = Status::kFailed;
  std::string message;
};

struct OldJob {
  Job job;
  std::vector<OldFailure> failures;
  std::vector<std::pair<std::string, int>> skips;
  std::string passes;  // Groups of 0xFE, a prefix and 0xFF, and then its names, each followed by 0xFF.
};

struct Case1 {
  Case record;
  std::array<std::string, 4> texts;  // The classname, the name, the file and the message.
};

// Its four texts follow each other in one string.
struct Case2 {
  Case record;
  double seconds = -1;
  std::uint64_t start = 0;
  std::array<std::uint32_t, 4> sizes{};
};

// One of the four texts of every record, end to end. A size of -1 repeats the last text that was not empty.
struct TextColumn3 {
  std::string text;
  std::vector<std::int32_t> sizes;
  std::size_t start = 0;
  std::string_view last;

  // Call it for each index in turn.
  std::string_view Take(std::size_t index) {
    if (sizes.at(index) == 0) return {};
    if (sizes[index] > 0)
      last = std::string_view(text).substr(std::exchange(start, start + sizes[index]), sizes[index]);
    return last;
  }
};

struct StoredSource1 {
  config::Source source;
  std::string pattern;
  std::string model_pattern;
};

TCID_STORED_FIELDS(OldSuiteSize, it.suite, it.models)
TCID_STORED_FIELDS(OldSuite, it.name, it.parent, it.file, it.hostname, it.timestamp)
TCID_STORED_FIELDS(OldBisectedTest, it.model, it.test, it.verdict)
TCID_STORED_FIELDS(Header1, it.header.format, it.suites, it.header.mode, it.header.timestamp, it.header.commit,
                   it.header.gpu_name, it.header.notes)
TCID_STORED_FIELDS(Header2, static_cast<Header1&>(it), it.header.local_timestamp, it.header.parser_version)
TCID_STORED_FIELDS(OldFailure, it.test, it.mode, it.status, it.message)
TCID_STORED_FIELDS(OldJob, it.job.suite, it.job.model, it.job.mode, it.job.ending, it.job.counts, it.job.by_mode,
                   it.job.seconds, it.job.links, it.failures, it.skips, it.passes)
TCID_STORED_FIELDS(Case1, it.record.group, it.texts[0], it.texts[1], it.texts[2], it.record.status, it.record.flaky,
                   it.record.seconds, it.texts[3])
TCID_STORED_FIELDS(Case2, it.start, it.seconds, it.record.group, it.sizes, it.record.status, it.record.flaky)
TCID_STORED_FIELDS(TextColumn3, it.text, it.sizes)
TCID_STORED_FIELDS(StoredSource1, it.source.name, it.source.hardware, it.source.layout, it.pattern, it.model_pattern,
                   it.source.duplicates, it.source.gpu_name, it.source.suites, it.source.collated,
                   it.source.expected_every, it.source.grace)

template <typename T>
T Next(Unpacker& unpacker) {
  T value;
  unpacker(value);
  return value;
}

ReportHeader NextHeader(int layout, Unpacker& unpacker) {
  return layout == 1 ? Next<Header1>(unpacker).Converted() : Next<Header2>(unpacker).Converted();
}

void AddOldJob(OldJob old, Report& report) {
  const auto group = static_cast<std::uint32_t>(report.jobs.size());
  for (const std::string_view passes : text::Split(old.passes, '\xFE')) {
    const std::vector<std::string_view> parts = text::Split(passes, '\xFF');
    for (std::size_t index = 1; index + 1 < parts.size(); ++index) {
      report.Add({.group = group, .name = fmt::format("{}{}", parts.front(), parts[index])});
    }
  }
  for (const OldFailure& it : old.failures) {
    report.Add({.group = group, .name = it.test, .status = it.status, .mode = it.mode, .message = it.message});
  }
  for (const auto& [reason, count] : old.skips) old.job.skips.push_back({report.AddText(reason), count});
  report.jobs.push_back(std::move(old.job));
}

void AddOldCase(Case record, const std::array<std::string_view, 4>& texts, Report& report) {
  std::tie(record.classname, record.name, record.file, record.message) = std::tuple_cat(texts);
  if (record.seconds && *record.seconds < 0) record.seconds.reset();
  report.Add(record);
}

void ReadCases1(Unpacker& unpacker, Report& report) {
  for (std::string& name : Next<std::vector<std::string>>(unpacker)) report.junit_suites.push_back({std::move(name)});
  for (const Case1& it : Next<std::vector<Case1>>(unpacker)) {
    AddOldCase(it.record, {it.texts[0], it.texts[1], it.texts[2], it.texts[3]}, report);
  }
}

void ReadCases2(Unpacker& unpacker, Report& report) {
  auto cases = Next<std::vector<Case2>>(unpacker);
  const auto text = Next<std::string>(unpacker);
  for (Case2& it : cases) {
    const auto take = [&](std::size_t field) {
      return std::string_view(text).substr(std::exchange(it.start, it.start + it.sizes.at(field)), it.sizes.at(field));
    };
    it.record.seconds = it.seconds;
    AddOldCase(it.record, {take(0), take(1), take(2), take(3)}, report);
  }
}

void ReadCases3(Unpacker& unpacker, Report& report) {
  std::vector<std::uint32_t> suites;
  std::vector<std::uint8_t> statuses;
  std::vector<std::uint8_t> flaky;
  std::vector<double> seconds;
  std::array<TextColumn3, 4> texts;
  unpacker(suites, statuses, flaky, seconds, texts);
  for (std::size_t row = 0; row < suites.size(); ++row) {
    AddOldCase({.group = suites[row],
                .status = static_cast<Status>(statuses.at(row)),
                .flaky = flaky.at(row) != 0,
                .seconds = seconds.at(row)},
               {texts[0].Take(row), texts[1].Take(row), texts[2].Take(row), texts[3].Take(row)}, report);
  }
}

}  // namespace

// Layouts 2 and 3 are that number in one byte, and a zstd frame. Layout 1 is "p" and plain bytes, or "z" and a zstd
// frame, and then the XXH3 hash of that in 16 hex digits.
OldBlob ReadOldBlob(std::string_view blob) {
  constexpr std::size_t kHashSize = 16;
  if (blob.starts_with('\2') || blob.starts_with('\3')) return {blob.front(), ReadBlob(blob.substr(1))};
  const std::string_view hashed = blob.substr(0, blob.size() - kHashSize);
  if (blob.size() <= kHashSize || !blob.ends_with(fmt::format("{:016x}", text::Fingerprint(hashed)))) {
    throw StoreError(kDamagedBlob);
  }
  return {1, hashed.front() == 'p' ? std::string(hashed.substr(1)) : ReadBlob(hashed.substr(1))};
}

ReportHeader ReadOldHeader(std::string_view blob) {
  const auto [layout, bytes] = ReadOldBlob(blob);
  Unpacker unpacker(bytes);
  return NextHeader(layout, unpacker);
}

Report ReadOldReport(std::string_view blob) {
  const auto [layout, bytes] = ReadOldBlob(blob);
  Unpacker unpacker(bytes);
  Report report{.header = NextHeader(layout, unpacker)};
  for (OldJob& job : Next<std::vector<OldJob>>(unpacker)) AddOldJob(std::move(job), report);
  if (layout == 1) {
    ReadCases1(unpacker, report);
  } else {
    const auto suites = Next<std::vector<OldSuite>>(unpacker);
    report.junit_suites.assign(suites.begin(), suites.end());
    (layout == 2 ? ReadCases2 : ReadCases3)(unpacker, report);
  }
  unpacker(report.properties, report.suspect);
  if (layout > 1) unpacker(report.title);
  if (report.header.format == Format::kVerdicts) {
    const auto bisected = Next<std::vector<OldBisectedTest>>(unpacker);
    report.bisected.assign(bisected.begin(), bisected.end());
  }
  return report;
}

config::Source ReadOldSource(std::string_view blob) {
  const auto [layout, bytes] = ReadOldBlob(blob);
  Unpacker unpacker(bytes);
  auto stored = Next<StoredSource1>(unpacker);
  if (layout > 1) unpacker(stored.source.shards, stored.source.wait);
  if (!stored.pattern.empty()) stored.source.pattern.emplace(stored.pattern);
  if (!stored.model_pattern.empty()) stored.source.model_pattern.emplace(stored.model_pattern);
  return stored.source;
}

}  // namespace tcid::store::convert
