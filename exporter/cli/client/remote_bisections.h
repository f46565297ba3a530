#pragma once

#include <vector>

#include "cli/options.h"
#include "history/questions/bisections.h"

// What `bisect` asks a daemon, and what it tells it.
namespace tcid::cli {

// Nothing in the answer has been checked but its form.
Result<std::vector<history::WantedBisection>> AskForBisections(DaemonClient& client, const Options& options);

Result<void> UploadVerdict(DaemonClient& client, const history::WantedBisection& wanted, const Verdict& verdict,
                           const Options& options);

}  // namespace tcid::cli
