#include "sources/folder/walk.h"

#include <dirent.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <deque>

#include "results/limits.h"
#include "sources/folder/files.h"
#include "sources/selection.h"
#include "text/strings.h"

namespace tcid::sources {
namespace {

std::string JoinPath(const std::string& folder, const std::string& name) {
  return folder.empty() ? name : folder + "/" + name;
}

bool IsReportFolder(const std::string& path, const std::vector<Child>& children) {
  static const text::Pattern kCiName(
      R"((?:^|/)(?:single|multi)-gpu_[^/]*(?:/[^/]*)?_test_reports(?:_postfix_[^/]*)?$)");
  bool has_summary = false;
  for (const Child& child : children) {
    if (child.name.ends_with(".xml") || child.name.ends_with(".json")) return false;
    has_summary = has_summary || child.name == kSummaryFile;
  }
  // A killed job leaves a folder with the usual name and no report in it.
  return has_summary ||
         (kCiName.IsFoundIn(path) && std::ranges::find(children, DT_DIR, &Child::type) == children.end());
}

class Walk {
 public:
  Walk(const std::filesystem::path& base, const config::Source& source, const config::Limits& limits,
       FolderReader& reader, InotifyWatcher& watcher)
      : base_(base.string()), source_(source), limits_(limits), reader_(reader), watcher_(watcher) {}

  Result<Listing> From(const std::string& start, const std::stop_token& stop) && {
    if (const auto visited = VisitFolder(start); !visited) return Fail(visited.error());
    while (!(folders_.empty() && links_.empty()) && names_ <= limits_.files_per_scan) {
      if (stop.stop_requested()) return Fail(Fault::kUnavailable, "stopped");
      std::deque<std::string>& queue = folders_.empty() ? links_ : folders_;
      const std::string path = std::move(queue.front());
      queue.pop_front();
      if (&queue == &links_) {
        VisitLink(path);
      } else if (const auto visited = VisitFolder(path); !visited && errno != ENOENT) {
        listing_.entries.push_back({.path = path, .problem = visited.error()});
      }
    }
    if (names_ > limits_.files_per_scan) {
      return Fail(Fault::kOverLimit, fmt::format("holds more than the limit of {} files and folders "
                                                 "(limits.files_per_scan)",
                                                 limits_.files_per_scan));
    }
    return std::move(listing_);
  }

 private:
  Result<void> VisitFolder(const std::string& path) {
    errno = 0;
    if (std::ranges::count(path, '/') >= kMaxFolderDepth) {
      return Fail(Fault::kOverLimit, fmt::format("folders nest deeper than the limit of {}", kMaxFolderDepth));
    }
    const std::string full_path = JoinPath(base_, path);
    struct stat status {};
    if (stat(full_path.c_str(), &status) != 0) return Fail(SystemFault());
    if (!IsFirstVisit(status, path)) return {};
    watcher_.Watch(full_path, {status.st_dev, status.st_ino});

    const auto read = reader_.ChildrenOf(full_path, status, limits_.files_per_scan - names_);
    if (!read) return Fail(read.error());
    const std::vector<Child>& children = **read;
    names_ += std::ssize(children);
    if (IsReportFolder(path, children)) {
      AddReportFolder(path, status);
      return {};
    }
    for (const Child& child : children) VisitChild(JoinPath(path, child.name), child);
    return {};
  }

  void VisitChild(std::string path, const Child& child) {
    if (IsTemporary(child.name)) {
      listing_.ignored.push_back({std::move(path), "hidden or temporary"});
    } else if (child.type == DT_DIR) {
      folders_.push_back(std::move(path));
    } else if (child.type == DT_LNK) {
      links_.push_back(std::move(path));
    } else if (auto entry = Wanted(path)) {
      struct stat status {};
      if (Stat(path, status)) {
        visited_.insert({status.st_dev, status.st_ino});
        Describe(status, limits_, *entry);
      } else if (errno == ENOENT) {
        return;
      } else {
        entry->problem = SystemFault();
      }
      listing_.entries.push_back(std::move(*entry));
    }
  }

  void VisitLink(const std::string& path) {
    struct stat status {};
    const bool leads_somewhere = Stat(path, status);
    const Error fault = SystemFault();
    if (leads_somewhere && S_ISDIR(status.st_mode)) return folders_.push_back(path);
    auto entry = Wanted(path);
    if (!entry || (leads_somewhere && !IsFirstVisit(status, path))) return;
    if (leads_somewhere) {
      Describe(status, limits_, *entry);
    } else {
      entry->problem = fault;
    }
    listing_.entries.push_back(std::move(*entry));
  }

  void AddReportFolder(const std::string& path, const struct stat& folder_status) {
    Entry entry{.path = path, .kind = DropKind::kReportFolder};
    for (const char* name : {kSummaryFile, kStatsFile}) {
      if (struct stat status{}; Stat(JoinPath(path, name), status)) Describe(status, limits_, entry);
    }
    if (!entry.modified) {
      entry.stamp = "no report";
      entry.modified = Time(std::chrono::seconds(folder_status.st_mtim.tv_sec));
    }
    listing_.entries.push_back(std::move(entry));
  }

  bool Stat(const std::string& path, struct stat& status) const {
    return stat(JoinPath(base_, path).c_str(), &status) == 0;
  }

  std::optional<Entry> Wanted(const std::string& path) {
    const auto kind = Select(path, source_);
    if (kind) return Entry{.path = path, .kind = *kind};
    listing_.ignored.push_back({path, kind.error().message});
    return std::nullopt;
  }

  bool IsFirstVisit(const struct stat& status, const std::string& path) {
    if (visited_.insert({status.st_dev, status.st_ino}).second) return true;
    listing_.ignored.push_back({path, "a link to something that is read under another name"});
    return false;
  }

  const std::string base_;
  const config::Source& source_;
  const config::Limits& limits_;
  FolderReader& reader_;
  InotifyWatcher& watcher_;
  Listing listing_;
  std::deque<std::string> folders_;
  std::deque<std::string> links_;  // Followed only when no real folder is left.
  std::set<Inode> visited_;
  std::int64_t names_ = 0;
};

}  // namespace

Result<Listing> WalkFolder(const std::filesystem::path& base, const std::string& start, const config::Source& source,
                           const config::Limits& limits, FolderReader& reader, InotifyWatcher& watcher,
                           const std::stop_token& stop) {
  reader.BeginScan(Now());
  return Walk(base, source, limits, reader, watcher).From(start, stop);
}

}  // namespace tcid::sources
