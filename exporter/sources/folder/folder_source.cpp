#include "sources/folder/folder_source.h"

#include <algorithm>

#include "sources/folder/files.h"
#include "sources/folder/inotify_watcher.h"
#include "sources/folder/walk.h"
#include "text/strings.h"

namespace tcid::sources {
namespace {

// A source may point into a Hub layout or at a report folder. The date, the run and the job are then named by the end
// of its own path, which is returned.
std::string LayoutSuffix(const std::string& path, const config::Source& source) {
  static const text::Pattern kEnd(R"((?:^|/)(\d{4}-\d\d-\d\d(?:/runs(?:/[^/]+)?)?(?:/ci_results_[^/]+)?)"
                                  R"((?:/[^/]+\.(?:json|xml))?|[^/]+_test_reports)$)");
  const auto match = source.pattern ? std::nullopt : kEnd.Find(path);
  return std::string(match ? (*match)[1] : "");
}

std::string WithoutTrailingSlash(const std::filesystem::path& path) {
  const std::string text = path.string();
  return text.substr(0, std::max<std::size_t>(text.find_last_not_of('/') + 1, 1));
}

class FolderSource : public Source {
 public:
  FolderSource(const config::Source& source, const config::Scanning& scanning)
      : source_(source), scanning_(scanning), root_(WithoutTrailingSlash(source.path)) {}

  Result<Listing> List(const std::stop_token& stop) override {
    struct stat status {};
    if (stat(root_.c_str(), &status) != 0) {
      const Error fault = SystemFault();
      WatchNearestAncestor();
      return Fail(fault);
    }
    std::string start = LayoutSuffix(root_, source_);
    if (!S_ISDIR(status.st_mode) && start.empty()) start = text::FileName(root_);
    base_ = root_.substr(0, root_.size() - start.size());
    if (S_ISDIR(status.st_mode)) return WalkFolder(base_, start, source_, scanning_.limits, reader_, watcher_, stop);

    WatchNearestAncestor();
    Entry entry{.path = start, .named_directly = true};
    Describe(status, scanning_.limits, entry);
    return Listing{.entries = {entry}};
  }

  Result<Drop> Read(const Entry& entry, const std::stop_token& /*stop*/) override {
    Drop drop{.path = entry.path, .kind = entry.kind};
    const std::filesystem::path path = base_ / entry.path;
    const auto read = [this](const std::filesystem::path& file, std::optional<std::string>& into) {
      return ReadFile(file, scanning_.limits).map([&into](std::string&& bytes) { into = std::move(bytes); });
    };
    const auto read_if_present = [&](const char* name, std::optional<std::string>& into) {
      std::error_code error;
      return std::filesystem::exists(path / name, error) || error ? read(path / name, into) : Result<void>();
    };
    Result<void> done =
        entry.kind == DropKind::kReportFolder ? read_if_present(kSummaryFile, drop.bytes) : read(path, drop.bytes);
    if (done && entry.kind == DropKind::kReportFolder) done = read_if_present(kStatsFile, drop.stats);
    if (!done) return Fail(done.error());
    return drop;
  }

  void Wait(Duration longest, const std::stop_token& stop) override {
    constexpr Duration kShortestPause{20};
    watcher_.Wait(longest, scanning_.settle + kShortestPause, stop);
  }

  std::string Locate(const std::string& path) const override { return path.empty() ? root_ : (base_ / path).string(); }

 private:
  // A file is replaced, and a missing folder appears, in the folder above.
  void WatchNearestAncestor() {
    std::error_code error;
    std::filesystem::path folder = std::filesystem::absolute(root_, error);
    while (folder.has_relative_path()) {
      folder = folder.parent_path();
      if (struct stat status{}; stat(folder.c_str(), &status) == 0) {
        return watcher_.Watch(folder, {status.st_dev, status.st_ino});
      }
    }
  }

  const config::Source source_;
  const config::Scanning scanning_;
  const std::string root_;
  std::filesystem::path base_;  // What the paths of entries are relative to.
  FolderReader reader_;
  InotifyWatcher watcher_;
};

}  // namespace

std::unique_ptr<Source> OpenFolder(const config::Source& source, const config::Scanning& scanning) {
  return std::make_unique<FolderSource>(source, scanning);
}

}  // namespace tcid::sources
