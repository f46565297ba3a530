#pragma once

#include <sys/types.h>

#include <map>
#include <set>
#include <stop_token>
#include <string>
#include <utility>

#include "results/time.h"
#include "sources/folder/descriptor.h"

namespace tcid::sources {

using Inode = std::pair<dev_t, ino_t>;

// Wakes a scan early, through inotify. It is only a hint: NFS sends no events, and watches can run out.
// Not thread-safe.
class InotifyWatcher {
 public:
  InotifyWatcher();

  // Cheap for a folder that is already watched.
  void Watch(const std::string& folder, Inode inode);

  // Returns after `longest`, or once something has changed and then been left alone for `quiet`.
  void Wait(Duration longest, Duration quiet, const std::stop_token& stop);

 private:
  bool AwaitEvents(Duration longest);

  Descriptor inotify_;
  Descriptor stop_event_;
  std::map<int, Inode> watches_;
  std::set<Inode> watched_;
};

}  // namespace tcid::sources
