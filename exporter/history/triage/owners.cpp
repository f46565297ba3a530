#include "history/triage/owners.h"

#include <fmt/core.h>

#include <algorithm>

#include "runs/load_run.h"
#include "text/strings.h"

namespace tcid::history {
namespace {

Owners FindOwners(const config::Alerting& settings, const std::string* model, const std::string* test,
                  std::string_view file) {
  for (const config::Owner& owner : settings.owners) {
    const bool has_model = !owner.model || (model != nullptr && owner.model->MatchesWhole(*model));
    if (has_model && (!owner.test || (test != nullptr && owner.test->IsFoundIn(*test)))) return {owner.name};
  }
  if (!settings.codeowners) return {};
  // A model is often named after its module or package.
  const std::string* id = test != nullptr ? test : model;
  return settings.codeowners->Of(id != nullptr ? PathOfTest(*id, file) : "");
}

std::string WithSlashesFor(char separator, std::string_view name) {
  std::string path(name);
  std::ranges::replace(path, separator, '/');
  return path;
}

// Without the folder that a CI checks out to, or the name of a Go module. Any other such start stays, after a slash.
std::string FromRepositoryRoot(const std::string& path) {
  static const text::Pattern kKnownRoot(
      R"(^(?:/home/runner/work|/Users/runner/work|/__w|.*/_work|\w:/a|/builds|/github\.com)/[^/]+/[^/]+/(?:v\d+/)?(.+))");
  if (const auto match = kKnownRoot.Find(path)) return std::string((*match)[1]);
  return path.starts_with("../") || path.find(":/") == 1 ? "/" + path : path;
}

}  // namespace

std::string PathOfTest(std::string_view test, std::string_view file) {
  static const text::Pattern kSourceFile(
      R"(.*\.(?:py|[cm]?[jt]sx?|rb|php|go|rs|c|cc|cpp|cs|java|kt|exs|t|bats|feature))");
  static const text::Pattern kGoPackage(R"([\w.~-]+(?:/[\w.~-]+)+)");
  static const text::Pattern kPythonModule(R"(((?:[\w-]+\.)*(?:test_\w+|\w+_tests?))(?:\._*[A-Z]\w*)*(?:::.*)?)");
  // Django's tests.py, which only the test's name tells from a Java package.
  static const text::Pattern kDjangoModule(R"(((?:\w+\.)+tests)\.[A-Z]\w*::test_.*)");
  static const text::Pattern kJavaClass(R"(((?:[a-z]\w*\.)+[A-Z]\w*)(?:[.$][A-Z]\w*)*)");
  static const text::Pattern kAssembly(R"((?i)\.(?:dll|exe)$)");  // .NET's formats name no source file.
  const std::string_view container = text::Before(test, "::");
  if (kAssembly.IsFoundIn(file)) return "";
  if (file.empty() && kSourceFile.MatchesWhole(container)) file = container;
  if (!file.empty()) return FromRepositoryRoot(WithSlashesFor('\\', file));
  if (kGoPackage.MatchesWhole(container)) return FromRepositoryRoot(fmt::format("/{}/package_test.go", container));
  for (const text::Pattern* python : {&kPythonModule, &kDjangoModule}) {
    if (const auto module = python->MatchWhole(test)) return WithSlashesFor('.', (*module)[1]) + ".py";
  }
  const auto java = kJavaClass.MatchWhole(container);
  return java ? fmt::format("src/test/java/{}.java", WithSlashesFor('.', (*java)[1])) : "";
}

Owners OwnersOfTest(const config::Alerting& settings, const std::string& model, const std::string& test,
                    std::string_view file) {
  return FindOwners(settings, &model, &test, file);
}

Owners OwnersOfModel(const config::Alerting& settings, const std::string& model) {
  return FindOwners(settings, &model, nullptr, "");
}

Owners OwnersOfRun(const config::Alerting& settings) { return FindOwners(settings, nullptr, nullptr, ""); }

Owners OwnersOfIssue(const config::Alerting& settings, const config::KnownIssue& issue) {
  if (!issue.owner.empty()) return {issue.owner};
  Owners owners;
  if (!issue.record) return owners;
  for (const KnownFailure& it : issue.record->failures)
    owners.merge(FindOwners(settings, &it.model, it.test.empty() ? nullptr : &it.test, it.file));
  return owners;
}

TestFiles FilesOfTests(const Timeline& timeline, const Stream& stream, const PastRun& run) {
  store::Store& store = *timeline.store;
  const auto texts_kept = store.KeepTexts();
  const runs::RunFiles reports =
      runs::LoadFiles(stream.id, store.RowOfRun(run.number), timeline.config->sources, store);
  runs::JunitNames names;
  TestFiles files;
  for (const ModelResult& model :
       runs::MergeFiles(stream.id, reports, timeline.config->analysis, store, names).models) {
    for (const TestResult& result : model.results)
      files[{model.name, store.texts().Get(result.shown())}] = store.texts().Get(result.file);
  }
  return files;
}

}  // namespace tcid::history
