#include "history/timeline.h"

#include <algorithm>

namespace tcid::history {

std::vector<Time> Timeline::Moments() const {
  std::vector<Time> moments;
  for (const Lane& lane : lanes) {
    for (const PastRun& run : lane.runs) moments.push_back(run.effective);
  }
  std::ranges::sort(moments);
  moments.erase(std::unique(moments.begin(), moments.end()), moments.end());
  return moments;
}

std::string_view Name(Lack lack) {
  constexpr std::array kNames{"results_file", "gpu_mode", "models"};
  return kNames.at(static_cast<std::size_t>(lack));
}

}  // namespace tcid::history
