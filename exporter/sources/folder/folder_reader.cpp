#include "sources/folder/folder_reader.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <utility>

#include "sources/folder/files.h"

namespace tcid::sources {
namespace {

Result<std::vector<Child>> ReadChildren(DIR* folder, std::size_t most) {
  std::vector<Child> children;
  while (children.size() <= most) {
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
  }
  std::ranges::sort(children, {}, &Child::name);
  return children;
}

bool IsOnLocalDisk(int folder) {
  constexpr std::array<std::uint32_t, 4> kLocal{EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, TMPFS_MAGIC};
  struct statfs system {};
  return fstatfs(folder, &system) == 0 && std::ranges::count(kLocal, static_cast<std::uint32_t>(system.f_type)) > 0;
}

}  // namespace

void FolderReader::BeginScan(Time now) {
  now_ = now;
  last_scan_ = std::exchange(this_scan_, {});
  is_local_.clear();
}

Result<FolderReader::Children> FolderReader::ChildrenOf(const std::string& path, const struct stat& status,
                                                        std::size_t most) {
  if (auto kept = last_scan_.extract(path)) {
    const Known& known = kept.mapped();
    if (known.device == status.st_dev && known.inode == status.st_ino &&
        known.changed.tv_sec == status.st_ctim.tv_sec && known.changed.tv_nsec == status.st_ctim.tv_nsec) {
      return this_scan_.insert(std::move(kept)).position->second.children;
    }
  }
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  struct stat opened {};  // A link on the path may have been swapped since `status`.
  if (!folder || fstat(dirfd(folder.get()), &opened) != 0) return Fail(SystemFault());
  auto read = ReadChildren(folder.get(), most);
  if (!read) return Fail(read.error());
  Children children = std::make_shared<const std::vector<Child>>(std::move(*read));
  if (children->size() <= most && WillShowChanges(dirfd(folder.get()), opened)) {
    this_scan_[path] = {opened.st_dev, opened.st_ino, opened.st_ctim, children};
  }
  return children;
}

bool FolderReader::WillShowChanges(int folder, const struct stat& status) {
  // File times are coarse, so a second change soon after the first can leave them as they are.
  constexpr std::chrono::seconds kCoarsestTick{2};
  if (Time(std::chrono::seconds(status.st_ctim.tv_sec)) + kCoarsestTick > now_) return false;
  const auto [device, is_new] = is_local_.try_emplace(status.st_dev);
  if (is_new) device->second = IsOnLocalDisk(folder);
  return device->second;
}

}  // namespace tcid::sources
