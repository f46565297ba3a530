#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "results/result.h"
#include "results/time.h"

namespace tcid::sources {

struct Child {
  std::string name;
  unsigned char type;  // As in dirent.
};

// Reads the names in folders, scan after scan. On a local disk, a folder's change time vouches for its names, so one
// that has not changed is not opened again. NFS and FUSE make no such promise, and are always read. Not thread-safe.
class FolderReader {
 public:
  using Children = std::shared_ptr<const std::vector<Child>>;

  // Forgets the folders that the last scan did not ask for.
  void BeginScan(Time now);

  // Sorted by name. `status` is the folder's own, just taken. Reading stops once there are more than `most`.
  // A failure leaves its cause in errno.
  Result<Children> ChildrenOf(const std::string& path, const struct stat& status, std::size_t most);

 private:
  struct Known {
    dev_t device;
    ino_t inode;
    timespec changed;
    Children children;
  };

  bool WillShowChanges(int folder, const struct stat& status);

  Time now_;
  std::unordered_map<std::string, Known> this_scan_;
  std::unordered_map<std::string, Known> last_scan_;
  std::map<dev_t, bool> is_local_;
};

}  // namespace tcid::sources
