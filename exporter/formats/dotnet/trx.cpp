#include <fmt/core.h>

#include <unordered_map>

#include "formats/case_fields.h"
#include "formats/dotnet/names.h"
#include "formats/parsers.h"
#include "formats/report_builder.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

// Error, Timeout, Aborted, NotRunnable, Disconnected and InProgress are errors. So is no outcome, as the schema says.
Status TrxStatus(pugi::xml_node result) {
  return StatusOfWord(result.attribute("outcome").value(), {{"Passed", Status::kPassed},
                                                            {"PassedButRunAborted", Status::kPassed},
                                                            {"Completed", Status::kPassed},
                                                            {"Warning", Status::kPassed},
                                                            {"Failed", Status::kFailed},
                                                            {"NotExecuted", Status::kSkipped},
                                                            {"Inconclusive", Status::kSkipped},
                                                            {"Pending", Status::kSkipped}});
}

std::string TrxMessage(pugi::xml_node result, Status status) {
  if (status == Status::kPassed) return "";
  const pugi::xml_node output = result.child("Output");
  const pugi::xml_node error = output.child("ErrorInfo");
  if (!error && status == Status::kSkipped) return ElementText(output.child("StdOut"));
  if (!error) return "The outcome is " + AttributeText(result, "outcome");
  return FailureMessage("", ElementText(error.child("Message")),
                        status == Status::kSkipped ? "" : ElementText(error.child("StackTrace")));
}

// "00:01:02.5000000", with "1." before it for a day.
std::optional<double> TrxSeconds(std::string_view duration) {
  static const text::Pattern kTimeSpan(R"((?:(\d+)\.)?(\d+):(\d+):([\d.]+))");
  const auto match = kTimeSpan.MatchWhole(duration);
  if (!match) return std::nullopt;
  const auto part = [&match](std::size_t group) { return text::ParseNumber<double>((*match)[group]).value_or(0); };
  return ((part(1) * 24 + part(2)) * 60 + part(3)) * 60 + part(4);
}

// "Shop.CartTests, Shop, Version=1.0.0.0" names the assembly too. A comma among a fixture's arguments does not.
std::string WithoutAssembly(std::string classname) {
  const std::size_t brackets_end = classname.find_last_of(")]>");
  const std::size_t comma = classname.find(',', brackets_end == std::string::npos ? 0 : brackets_end);
  if (comma != std::string::npos) classname.resize(comma);
  return classname;
}

class TrxReader {
 public:
  Result<Report> Read(pugi::xml_node run) && {
    for (const pugi::xml_node test : run.child("TestDefinitions").children()) {
      const pugi::xml_node method = test.child("TestMethod");
      const std::string assembly = AttributeText(method, "codeBase");
      definitions_[test.attribute("id").value()] = {
          text::Abridge(WithoutAssembly(AttributeText(method, "className")), kMaxLabelBytes),
          text::Abridge(EndOfPath(assembly), kMaxLabelBytes)};
    }
    for (const pugi::xml_node result : run.child("Results").children()) {
      const std::string_view parent = result.attribute("parentExecutionId").value();
      if (parent.empty() || parent == result.attribute("executionId").value()) continue;
      has_failing_row_[parent] |= IsFailing(TrxStatus(result));
    }
    ReadResults(run.child("Results"), {});
    ReadSummary(run.child("ResultSummary"));
    builder_.NoteStart(run.child("Times").attribute("start").value());
    return std::move(builder_).Finish();
  }

 private:
  struct Definition {
    std::string classname;
    std::string assembly;
  };

  // Besides UnitTestResult there are the results of ordered, generic and web tests, which have the same attributes.
  void ReadResults(pugi::xml_node list, const Definition& of_parent) {
    for (const pugi::xml_node result : list.children()) {
      if (result.type() != pugi::node_element) continue;
      const auto own = definitions_.find(result.attribute("testId").value());
      ReadResult(result, own == definitions_.end() ? of_parent : own->second);
    }
  }

  void ReadResult(pugi::xml_node result, const Definition& test) {
    const std::string full_name = AttributeText(result, "testName");
    const std::string_view name = WithoutClass(full_name, test.classname);
    const Status status = TrxStatus(result);
    const pugi::xml_node inner = result.child("InnerResults");
    const auto flat_rows = has_failing_row_.find(result.attribute("executionId").value());
    const bool has_flat_rows = flat_rows != has_failing_row_.end();
    if (IsFailing(status)) failed_names_.emplace_back(text::Before(name, "("));
    has_aborted_test_ |= AttributeText(result, "outcome") == "Aborted";
    if (!inner.first_child() && !has_flat_rows) {
      return builder_.AddTest(NamespaceOf(test.classname), {.classname = test.classname,
                                                            .name = name,
                                                            .file = test.assembly,
                                                            .status = status,
                                                            .seconds = TrxSeconds(result.attribute("duration").value()),
                                                            .message = TrxMessage(result, status)});
    }
    const std::int64_t failures_before = builder_.failures();
    ReadResults(inner, test);
    if (builder_.failures() > failures_before || (has_flat_rows && flat_rows->second)) return;
    builder_.AddContainer(NamespaceOf(test.classname), fmt::format("{}::{}", test.classname, name),
                          IsFailing(status) ? Status::kError : status, TrxMessage(result, status));
  }

  // Adapters log ordinary failures among the run's errors too.
  bool IsAboutFailedTest(const std::string& error) const {
    return error.ends_with("[FAIL]") || std::ranges::any_of(failed_names_, [&error](const std::string& name) {
             return !name.empty() && text::Contains(text::Before(error, "\n"), name);
           });
  }

  // A dead test host or a failed teardown shows only here, unless the test that was running is marked as aborted.
  void ReadSummary(pugi::xml_node summary) {
    const std::string outcome = AttributeText(summary, "outcome");
    std::string problem;
    for (const pugi::xml_node info : summary.child("RunInfos").children("RunInfo")) {
      if (!problem.empty() || AttributeText(info, "outcome") != "Error") continue;
      const std::string error(text::Trim(ElementText(info.child("Text"))));
      if (builder_.failures() == 0 || !IsAboutFailedTest(error))
        problem = error.empty() ? "The run has an error" : error;
    }
    const bool is_explained = builder_.failures() > 0 && outcome == "Failed";
    if (problem.empty() && summary && IsFailing(TrxStatus(summary)) && !is_explained)
      problem = "The outcome of the run is " + outcome;
    if (!problem.empty() && !has_aborted_test_) builder_.AddContainer("", "(test run)", Status::kError, problem);
    builder_.NoteClaimedFailures(summary.child("Counters").attribute("failed").as_int());
  }

  ReportBuilder builder_;
  std::vector<std::string> failed_names_;
  bool has_aborted_test_ = false;
  std::unordered_map<std::string_view, Definition> definitions_;  // By the test's id.
  // Some versions write data rows beside their parent, and not inside it. By the parent's execution id.
  std::unordered_map<std::string_view, bool> has_failing_row_;
};

}  // namespace

bool IsTrx(const Input& input) { return std::string_view(input.xml().name()) == "TestRun"; }

Result<Report> ParseTrx(const Input& input) { return TrxReader().Read(input.xml()); }

}  // namespace tcid::formats
