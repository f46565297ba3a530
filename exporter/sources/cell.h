#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tcid::sources {

// What a file's path within its run says about the cell of the matrix that wrote it. Shards, hashes and numbers that
// only count files are left out, so it is the same in every run. Names are in lower case, with their words joined by
// dashes. The example is "Linux_py3.11/mysql/shard-2/junit-9f86d081.xml".
struct Cell {
  explicit Cell(std::string_view path);

  std::string folder;                 // "linux-py3.11-mysql-shard"
  std::string stem;                   // "junit"
  std::vector<std::string> platform;  // The words for a system, browser, device or version, sorted: linux, py3.11.
  std::vector<std::string> words;     // All but those that any path may have, sorted: linux, mysql, py3.11.
  int retry = 0;  // 1 if the path has a word such as "retry", and more for "rerun_2" or "attempt-2".
};

// Whether each path names a platform that the other does not.
bool OnDifferentPlatforms(const Cell& a, const Cell& b);

// Whether a host name looks like one that a CI service made up for a runner, such as "fv-az412-93".
bool IsRunnerName(std::string_view hostname);

}  // namespace tcid::sources
