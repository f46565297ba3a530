#include "views/replay.h"

#include "cli/commands.h"
#include "cli/load_once.h"

namespace tcid::cli {

ExitCode PrintReplay(const Options& options) {
  const auto loaded = LoadOnce(options);
  if (!loaded) return Refuse(loaded.error().message);
  std::vector<history::StartedAlert> alerts = history::Replay(*loaded->timeline, Now());
  std::erase_if(alerts, [&options](const history::StartedAlert& started) { return started.time < options.since; });
  std::int64_t runs = 0;
  for (const history::Stream& stream : loaded->timeline->streams) runs += std::ssize(stream.runs);
  Print(options.format == OutputFormat::kJson ? views::ReplayAsJson(alerts) : views::ReplayAsText(alerts, runs));
  return loaded->ExitStatus();
}

}  // namespace tcid::cli
