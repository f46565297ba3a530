#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tcid::sources {

// What the path of a JUnit file, within its run, says about the job that wrote it. Names are in lower case, with
// their words joined by dashes. The example is "Linux_py3.11/shard-2/junit-9f86d081.xml".
struct JunitPath {
  explicit JunitPath(std::string_view path);

  std::string exact;  // "linux-py3.11-shard-2-junit-9f86d081"
  std::string job;    // Without hashes and long numbers: "linux-py3.11-shard-2-junit".

  // Also without the numbers that only count shards or files, so these are the same in every run.
  std::string folder;  // "linux-py3.11-shard"
  std::string stem;    // "junit"

  std::vector<std::string> platform;  // The words for a system, browser, device or version, sorted: linux, py3.11.
  bool names_retry = false;           // It has a word such as "retry" or "rerun".
};

// Whether each path names a platform that the other does not. Such files are different cells of a matrix.
bool OnDifferentPlatforms(const JunitPath& a, const JunitPath& b);

// Whether a host name looks like one that a CI service made up for a runner, such as "fv-az412-93".
bool IsRunnerName(std::string_view hostname);

}  // namespace tcid::sources
