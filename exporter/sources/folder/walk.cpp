#include "sources/folder/walk.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <memory>

#include "results/limits.h"
#include "sources/folder/files.h"
#include "sources/selection.h"
#include "text/strings.h"

namespace tcid::sources {
namespace {

struct Child {
  std::string name;
  unsigned char type;
};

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
       ChangeAlarm& alarm)
      : base_(base.string()), source_(source), limits_(limits), alarm_(alarm) {}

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
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(full_path.c_str()), closedir);
    struct stat status {};
    if (!folder || fstat(dirfd(folder.get()), &status) != 0) return Fail(SystemFault());
    if (!IsFirstVisit(status, path)) return {};
    alarm_.Watch(full_path, {status.st_dev, status.st_ino});

    const auto children = ChildrenOf(folder.get());
    if (!children) return Fail(children.error());
    if (IsReportFolder(path, *children)) {
      AddReportFolder(path, dirfd(folder.get()), status);
      return {};
    }
    for (const Child& child : *children) VisitChild(JoinPath(path, child.name), child, dirfd(folder.get()));
    return {};
  }

  Result<std::vector<Child>> ChildrenOf(DIR* folder) {
    std::vector<Child> children;
    while (names_ <= limits_.files_per_scan) {
      errno = 0;
      const dirent* child = readdir(folder);
      if (child == nullptr && errno != 0) return Fail(SystemFault());
      if (child == nullptr) break;
      if (const std::string_view name = child->d_name; name == "." || name == "..") continue;
      unsigned char type = child->d_type;
      struct stat status {};
      if (type == DT_UNKNOWN && fstatat(dirfd(folder), child->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
        type = IFTODT(status.st_mode);  // Some NFS servers give no types.
      }
      children.push_back({child->d_name, type});
      ++names_;
    }
    std::ranges::sort(children, {}, &Child::name);
    return children;
  }

  void VisitChild(std::string path, const Child& child, int parent) {
    if (IsTemporary(child.name)) {
      listing_.ignored.push_back({std::move(path), "hidden or temporary"});
    } else if (child.type == DT_DIR) {
      folders_.push_back(std::move(path));
    } else if (child.type == DT_LNK) {
      links_.push_back(std::move(path));
    } else if (auto entry = Wanted(path)) {
      struct stat status {};
      if (fstatat(parent, child.name.c_str(), &status, 0) == 0) {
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
    const bool leads_somewhere = stat(JoinPath(base_, path).c_str(), &status) == 0;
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

  void AddReportFolder(const std::string& path, int folder, const struct stat& folder_status) {
    Entry entry{.path = path, .kind = DropKind::kReportFolder};
    for (const char* name : {kSummaryFile, kStatsFile}) {
      if (struct stat status{}; fstatat(folder, name, &status, 0) == 0) Describe(status, limits_, entry);
    }
    if (!entry.modified) {
      entry.stamp = "no report";
      entry.modified = Time(std::chrono::seconds(folder_status.st_mtim.tv_sec));
    }
    listing_.entries.push_back(std::move(entry));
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
  ChangeAlarm& alarm_;
  Listing listing_;
  std::deque<std::string> folders_;
  std::deque<std::string> links_;  // Followed only when no real folder is left.
  std::set<Inode> visited_;
  int names_ = 0;
};

}  // namespace

Result<Listing> WalkFolder(const std::filesystem::path& base, const std::string& start, const config::Source& source,
                           const config::Limits& limits, ChangeAlarm& alarm, const std::stop_token& stop) {
  return Walk(base, source, limits, alarm).From(start, stop);
}

}  // namespace tcid::sources
