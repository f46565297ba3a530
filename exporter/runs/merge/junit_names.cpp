#include "runs/merge/junit_names.h"

#include "runs/merge/junit_model.h"
#include "runs/merge/junit_run.h"
#include "text/random_parts.h"
#include "text/strings.h"

namespace tcid::runs {
namespace {

// Of the other formats only Go's lists a test again when it runs again. In the rest, a name may simply not be unique.
bool MayBeRepeated(const Case& record, Format format, std::string_view suite) {
  // JUnit 5 names the calls of a parameterised or repeated method by their number, and Gradle leaves the method out.
  static const text::Pattern kNumberedCall(R"(^(?:\[\d+\]|repetition \d+ of \d+)(?: |$))");
  if (format != Format::kJunit) return format == Format::kGoTest;
  // Node gives every test the classname "test", and lists none twice.
  if (record.name.empty() || (record.classname == "test" && suite != "pytest")) return false;
  return (record.name.front() != '[' && record.name.front() != 'r') || !kNumberedCall.IsFoundIn(record.name);
}

TestName WorkOutName(const JunitTest& test, text::Texts& texts) {
  const RunPart& part = *test.file->part;
  const SuiteOfTest& suite = test.suite();
  std::string id = texts.Get(test.record->name);
  const std::string file = texts.Get(test.record->file);
  const std::string message = test.record->classname_size == 0 ? texts.Get(test.record->message) : "";
  const Case record{.classname = test.record->ClassnameIn(id),
                    .name = test.record->NameIn(id),
                    .file = file,
                    .status = test.record->status,
                    .message = message};
  const auto add = [&texts](std::string_view text) { return texts.Add(text::Texts::Kind::kName, text); };
  TestName name{
      .model = add(part.place.model.empty()
                       ? text::WithoutRandomParts(ModelOf(record, test.format(), suite.name, part.model_pattern))
                       : part.place.model),
      .is_module = test.is_container() || NamesModule(record, suite.name),
      .may_be_repeated = MayBeRepeated(record, test.format(), suite.name),
      .is_qualified =
          record.classname.find_first_of("./") != std::string_view::npos && !text::Contains(record.classname, " "),
      .is_go_test =
          record.name.starts_with("Test") || record.name.starts_with("Fuzz") || record.name.starts_with("Benchmark")};

  const bool is_as_stored = !id.empty() && suite.project.empty();
  if (id.empty()) id = suite.name.empty() ? "(unnamed)" : suite.name;
  if (!suite.project.empty()) id.append(" [").append(suite.project).append("]");
  name.stated_id = is_as_stored ? test.record->name : add(id);
  const std::string masked = text::WithoutRandomParts(id);
  name.id = masked == id ? name.stated_id : add(masked);
  return name;
}

}  // namespace

void JunitNames::BeginRun() {
  // Tests come and go, and one with an address in its name is a new one in each run.
  constexpr std::size_t kAlwaysKept = 50'000;
  if (known_.size() > kAlwaysKept + 3 * tests_in_run_) known_ = {};
  ++runs_;
  tests_in_run_ = 0;
}

TestName JunitNames::Of(const JunitTest& test, text::Texts& texts) {
  ++tests_in_run_;
  const Record& record = *test.record;
  std::uint64_t key =
      JoinHash(test.suite().context, std::uint64_t{NumberOf(record.name)} << 32 | NumberOf(record.file));
  key = JoinHash(key ^ (key >> 32), std::uint64_t{record.classname_size} << 1 | (record.has_name ? 1 : 0));
  // Whether a record stands for a module depends on its status and its message too.
  if (record.status != Status::kPassed &&
      (record.classname_size == 0 || record.classname_size == test.suite().name.size())) {
    key = JoinHash(key ^ (key >> 32),
                   std::uint64_t{NumberOf(record.message)} << 8 | static_cast<std::uint8_t>(record.status));
  }
  if (runs_ == 1) return WorkOutName(test, texts);  // It is often the only run, and then remembering only takes memory.
  const TestName* known = known_.Find(key);
  return known != nullptr ? *known : known_.Add(key, WorkOutName(test, texts));
}

}  // namespace tcid::runs
