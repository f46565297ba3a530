#include "store/facts.h"

#include "store/packing.h"

namespace tcid {

TCID_STORED_FIELDS(Skip, it.reason, it.count)
TCID_STORED_FIELDS(Job, it.suite, it.model, it.mode, it.ending, it.counts, it.by_mode, it.seconds, it.links, it.skips)
TCID_STORED_FIELDS(JunitSuite, it.name, it.parent, it.file, it.hostname, it.timestamp)
TCID_STORED_FIELDS(SuiteSize, it.suite, it.models)
TCID_STORED_FIELDS(ReportHeader, it.format, it.suites, it.mode, it.timestamp, it.commit, it.gpu_name, it.notes,
                   it.local_timestamp, it.parser_version)
TCID_STORED_FIELDS(BisectedTest, it.model, it.test, it.verdict)
TCID_STORED_FIELDS(StatedPlace, it.hardware, it.suite, it.model, it.mode, it.run, it.branch, it.commit, it.time,
                   it.run_is_whole, it.job, it.job_url, it.shard, it.shards, it.attempt, it.files, it.name, it.member,
                   it.base_branch, it.base_commit)

}  // namespace tcid

namespace tcid::store {
namespace {

using RecordColumns =
    Columns<&Record::file, &Record::message, &Record::group, &Record::classname_size, &Record::seconds, &Record::status,
            &Record::mode, &Record::flaky, &Record::retry, &Record::has_name>;

template <typename Archive, typename AnyReport>
void AllButRecords(Archive& archive, AnyReport& it) {
  archive(it.header, it.jobs, it.junit_suites, it.properties, it.suspect, it.title, it.bisected);
}

// Gives the ids of one kind, which `for_each_id` visits, the values that they have in `texts`.
template <typename ForEachId>
void MoveTextsOfKind(text::Texts::Kind kind, const Report& report, text::Texts& texts, const ForEachId& for_each_id) {
  std::vector<std::string_view> own;
  for_each_id([&](TextId id) {
    if (id != TextId::kEmpty) own.push_back(report.Text(id));
  });
  const std::vector<TextId> ids = texts.Add(kind, own);
  auto next = ids.begin();
  for_each_id([&next](TextId& id) {
    if (id != TextId::kEmpty) id = *next++;
  });
}

struct StoredSource {
  config::Source source;
  std::string pattern;
  std::string model_pattern;
};

TCID_STORED_FIELDS(StoredSource, it.source.name, it.source.hardware, it.source.layout, it.pattern, it.model_pattern,
                   it.source.duplicates, it.source.gpu_name, it.source.suites, it.source.collated,
                   it.source.expected_every, it.source.grace, it.source.shards, it.source.wait)

}  // namespace

void MoveTexts(Report& report, text::Texts& texts) {
  MoveTextsOfKind(text::Texts::Kind::kName, report, texts, [&report](const auto& visit) {
    for (Record& record : report.records) visit(record.name);
    for (Record& record : report.records) visit(record.file);
  });
  MoveTextsOfKind(text::Texts::Kind::kMessage, report, texts, [&report](const auto& visit) {
    for (Record& record : report.records) visit(record.message);
    for (Job& job : report.jobs) {
      for (Skip& skip : job.skips) visit(skip.reason);
    }
  });
  std::exchange(report.texts, {});
}

std::string PackReport(const Report& report) {
  Packer packer;
  AllButRecords(packer, report);
  RecordColumns::Save(packer, report.records);
  // Names mostly come in the order of their ids, so the steps between them compress to next to nothing.
  std::uint32_t last = 0;
  for (const Record& record : report.records) {
    packer(static_cast<std::int32_t>(NumberOf(record.name) - std::exchange(last, NumberOf(record.name))));
  }
  return MakeBlob(packer.bytes());
}

Report UnpackReport(std::string_view packed) {
  const std::string bytes = ReadBlob(packed);
  Unpacker unpacker(bytes);
  Report report;
  AllButRecords(unpacker, report);
  RecordColumns::Load(unpacker, report.records);
  std::uint32_t last = 0;
  for (Record& record : report.records) {
    std::int32_t step = 0;
    unpacker(step);
    record.name = TextId{last += static_cast<std::uint32_t>(step)};
  }
  return report;
}

std::string PackHeader(const ReportHeader& header) { return Pack(header); }
ReportHeader UnpackHeader(std::string_view packed) { return Unpack<ReportHeader>(packed); }

std::string PackSample(const TestSample& sample) { return Pack(sample.hashes()); }
TestSample UnpackSample(std::string_view packed) { return TestSample(Unpack<std::vector<std::uint32_t>>(packed)); }

std::string PackStated(const StatedPlacePtr& stated) { return stated ? Pack(*stated) : ""; }

StatedPlacePtr UnpackStated(std::string_view packed) {
  return packed.empty() ? nullptr : std::make_shared<const StatedPlace>(Unpack<StatedPlace>(packed));
}

std::string PackSource(const config::Source& source) {
  const auto expression = [](const std::optional<text::Pattern>& pattern) {
    return pattern ? pattern->expression() : "";
  };
  return Pack(StoredSource{source, expression(source.pattern), expression(source.model_pattern)});
}

config::Source UnpackSource(std::string_view packed) {
  auto stored = Unpack<StoredSource>(packed);
  if (!stored.pattern.empty()) stored.source.pattern.emplace(stored.pattern);
  if (!stored.model_pattern.empty()) stored.source.model_pattern.emplace(stored.model_pattern);
  return stored.source;
}

}  // namespace tcid::store
