#include "store/facts.h"

#include "store/packing.h"

namespace tcid {

TCID_STORED_FIELDS(Failure, it.test, it.mode, it.status, it.message)
TCID_STORED_FIELDS(Skip, it.reason, it.count)
TCID_STORED_FIELDS(Job, it.suite, it.model, it.mode, it.ending, it.counts, it.by_mode, it.seconds, it.links,
                   it.failures, it.skips, it.passes)
TCID_STORED_FIELDS(Case, it.suite, it.classname, it.name, it.file, it.status, it.flaky, it.seconds, it.message)
TCID_STORED_FIELDS(SuiteSize, it.suite, it.models)
TCID_STORED_FIELDS(ReportHeader, it.format, it.suites, it.mode, it.timestamp, it.commit, it.gpu_name, it.notes)
TCID_STORED_FIELDS(Report, it.header, it.jobs, it.junit_suites, it.cases, it.properties, it.suspect)

}  // namespace tcid

namespace tcid::store {
namespace {

struct StoredSource {
  config::Source source;
  std::string pattern;
  std::string model_pattern;
};

TCID_STORED_FIELDS(StoredSource, it.source.name, it.source.hardware, it.source.layout, it.pattern, it.model_pattern,
                   it.source.duplicates, it.source.gpu_name, it.source.suites, it.source.collated,
                   it.source.expected_every, it.source.grace)

}  // namespace

std::string PackReport(const Report& report) { return Pack(report); }
Report UnpackReport(std::string_view packed) { return Unpack<Report>(packed); }

std::string PackHeader(const ReportHeader& header) { return Pack(header); }
ReportHeader UnpackHeader(std::string_view packed) { return Unpack<ReportHeader>(packed); }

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
