#pragma once

#include <map>
#include <string>

#include "views/site/request.h"

namespace tcid::views {

struct RefusedUpload {
  Time arrived;
  std::string run;
};

// By branch, the last upload that could not be read, of the branches that are not tracked. It may be all that a branch
// has sent. May throw StoreError.
std::map<std::string, RefusedUpload> RefusedUploads(const history::Timeline& timeline);

}  // namespace tcid::views
