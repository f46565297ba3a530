#pragma once

#include <string_view>
#include <vector>

#include "config/config.h"
#include "results/time.h"
#include "sources/hub/tree.h"
#include "sources/source.h"

// Which parts of a dataset a source wants. No I/O.
namespace tcid::sources::hub {

// The folders of the root that are worth listing, newest first. `days` count back from the newest day that is not in
// the future, so a CI that has stopped still shows its last runs. Other folders are noted in `listing`.
std::vector<Node> ChooseFolders(const std::vector<Node>& root, const config::Source& source, int days, Time now,
                                Listing& listing);

// Sorts the files among `nodes`, which were listed for `folder` (empty: the root), into entries and ignored paths.
// Each entry has a plain path below `folder`, and appears once.
Listing ChooseFiles(std::vector<Node> nodes, std::string_view folder, const config::Source& source,
                    const config::Limits& limits);

}  // namespace tcid::sources::hub
