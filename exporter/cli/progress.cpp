#include "cli/progress.h"

#include <algorithm>

#include "logging/log.h"

namespace tcid::cli {

Progress::~Progress() { logging::ShowStatusLine(""); }

void Progress::Show(const std::vector<ingest::SourceStatus>& sources) {
  constexpr int kWorthShowing = 20;
  constexpr int kBarWidth = 30;
  constexpr std::chrono::seconds kBetweenLines{5};

  int total = 0;
  int left = 0;
  for (const ingest::SourceStatus& source : sources) {
    if (!source.problem.empty() || !source.store_problem.empty()) continue;
    total += source.to_read;
    left += std::min(source.pending, source.to_read);
  }
  if (total < kWorthShowing || left == 0) {
    logging::ShowStatusLine("");
    return;
  }
  const int done = total - left;
  const int filled = kBarWidth * done / total;
  const std::string bar = std::string(filled, '#') + std::string(kBarWidth - filled, '.');
  if (logging::ShowStatusLine(fmt::format("importing [{}] {} of {} files", bar, done, total))) return;
  if (const auto now = std::chrono::steady_clock::now(); !last_line_ || now - *last_line_ >= kBetweenLines) {
    logging::Info("importing: {} of {} files read ({}%)", done, total, 100 * done / total);
    last_line_ = now;
  }
}

}  // namespace tcid::cli
