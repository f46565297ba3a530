#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "results/result.h"

// The JSON answers of the Hub's API. Unknown fields are ignored.
namespace tcid::sources::hub {

struct Node {
  std::string path;  // From the dataset's root, as the server gave it: see IsPlainPath.
  std::string oid;   // Changes with a file's content, and with anything below a folder.
  std::int64_t size = 0;
  bool is_file = false;

  bool operator==(const Node&) const = default;
};

// The commit in an answer of /revision/. Letters and digits only.
Result<std::string> ParseCommit(std::string_view json);

// One page of /tree/. An entry that lacks its path, id or size fails the page, so that no file looks deleted.
Result<std::vector<Node>> ParseTreePage(std::string_view json);

// Whether a path is relative, of sane length, and free of ".", "..", empty parts, backslashes and control characters.
bool IsPlainPath(std::string_view path);

}  // namespace tcid::sources::hub
