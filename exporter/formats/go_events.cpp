#include <fmt/core.h>

#include <map>
#include <new>
#include <set>
#include <utility>

#include "formats/go_package.h"
#include "formats/parsers.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

class GoTestReader {
 public:
  Result<Report> Read(std::string_view output) && {
    std::int64_t broken_lines = 0;
    for (std::string_view rest = text::Trim(output); !rest.empty();) {
      const std::string_view line = text::Trim(TakeLine(rest));
      if (!line.starts_with('{')) {
        ReadPlainText(line);
      } else if (const Json event = ParseEvent(line); event.is_object()) {
        ReadEvent(event);
      } else if (rest.empty()) {
        return Fail(Fault::kTruncated, fmt::format("ends in the middle of an event (byte {})", output.size()));
      } else {
        ++broken_lines;
      }
    }
    // If such a line was a test's last event, that test has no end and is an error.
    if (broken_lines > 0) builder_.AddNote(text::Plural(broken_lines, "line") + " of broken JSON passed over");
    AddWhatNeverEnded();
    return std::move(builder_).Finish();
  }

 private:
  // Valid until the next call.
  Json ParseEvent(std::string_view line) {
    simdjson::dom::element event;
    const simdjson::error_code error = parser_.parse(line.data(), line.size()).get(event);
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    return error == simdjson::SUCCESS ? Json(event) : Json();
  }

  // Before Go 1.24, a build that failed is reported outside the JSON.
  void ReadPlainText(std::string_view line) {
    static const text::Pattern kFailedBuild(R"(FAIL\s+(\S+) \[\w+ failed\])");
    if (line.starts_with("go: ") || line.empty()) return;
    AppendGoOutput(fmt::format("{}\n", line), plain_text_);
    if (const auto failed = kFailedBuild.MatchWhole(line)) {
      EndPackage(std::string((*failed)[1]), Status::kFailed, std::exchange(plain_text_, ""));
    }
  }

  void ReadEvent(Json event) {
    const std::string_view action = event["Action"].text();
    if (action.empty()) return;
    if (running_.empty()) builder_.NoteStart(event["Time"].text());
    if (action.starts_with("build-")) {
      last_build_ = event["ImportPath"].text();
      AppendGoOutput(event["Output"].text(), build_output_[last_build_]);
      if (action == "build-fail") unreported_builds_.insert(last_build_);
      return;
    }
    last_build_.clear();
    const std::string package(event["Package"].text());
    const std::optional<Status> ending = GoEnding(action);
    if (ending && event["Test"].text().empty()) {
      const std::string build(event["FailedBuild"].text());
      unreported_builds_.erase(build);
      EndPackage(package, ending, build_output_[build]);
    } else if (action != "output" || running_.contains(package) || !ended_.contains(package)) {
      // A package starts again when its failures are run again. Output that trails its end starts nothing.
      if (action != "start" && !running_.contains(package)) failures_.erase(package);
      running_[package].Read(event);
    }
  }

  void EndPackage(const std::string& package, std::optional<Status> ending, std::string_view build_output) {
    std::move(running_[package]).AddTo(builder_, package, ending, build_output, failures_[package]);
    running_.erase(package);
    ended_.insert(package);
  }

  void AddWhatNeverEnded() {
    if (!last_build_.empty()) unreported_builds_.insert(last_build_);
    for (const std::string& build : unreported_builds_) {
      // "example.com/cart [example.com/cart.test]"
      EndPackage(std::string(text::Before(build, " ")), Status::kFailed, build_output_[build]);
    }
    for (auto& [name, package] : running_) std::move(package).AddTo(builder_, name, std::nullopt, "", failures_[name]);
  }

  simdjson::dom::parser parser_;
  ReportBuilder builder_;
  std::map<std::string, GoPackage> running_;
  std::set<std::string> ended_;
  std::map<std::string, GoFailures> failures_;  // By package. Only the event "start" states a new attempt.
  std::string plain_text_;
  std::map<std::string, std::string> build_output_;  // By import path.
  std::set<std::string> unreported_builds_;          // They failed, and no package has yet ended because of them.
  std::string last_build_;                           // Set while the last event was a build's.
};

}  // namespace

bool HasGoTestEvent(std::string_view text) {
  static const text::Pattern kEvent(R"re((?m)^\{[^\n{]*(?:"Action": ?"[^\n{]*"(?:Package|ImportPath|Test)":)re"
                                    R"re(|"(?:Package|ImportPath)":[^\n{]*"Action":))re");
  return kEvent.IsFoundIn(text);
}

bool IsGoTest(const Input& input) {
  // Pages of "go: downloading" can come before the first event.
  return input.syntax() == Input::Syntax::kText && HasGoTestEvent(input.text());
}

Result<Report> ParseGoTest(const Input& input) { return GoTestReader().Read(input.text()); }

}  // namespace tcid::formats
