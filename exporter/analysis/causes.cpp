#include "analysis/causes.h"

#include "analysis/classify.h"
#include "text/strings.h"

namespace tcid::analysis {

std::string ExceptionOfCause(std::string_view message) {
  constexpr std::size_t kLongestException = 400;
  return text::Abridge(FinalException(message), kLongestException);
}

void CauseNamer::SetModels(std::vector<std::string> names) {
  if (names == models_) return;
  models_ = std::move(names);
  mask_.reset();
  by_message_.clear();
  by_exception_.clear();
}

const NamedCause& CauseNamer::Of(TextId message) {
  constexpr std::size_t kMostRemembered = 4000;
  if (const auto known = by_message_.find(message); known != by_message_.end()) return *known->second;
  if (by_message_.size() == kMostRemembered) {
    by_message_.clear();
    by_exception_.clear();
  }
  return *(by_message_[message] = &OfException(ExceptionOfCause(texts_.Get(message))));
}

const NamedCause& CauseNamer::OfException(std::string exception) {
  if (!mask_) {
    mask_.emplace();
    for (const std::string& model : models_) mask_->AddModel(model);
  }
  const auto [named, is_new] = by_exception_.try_emplace(std::move(exception));
  if (is_new) {
    const std::string masked = mask_->Apply(named->first);
    named->second = {text::Fingerprint(masked), named->first, IsVague(masked)};
  }
  return named->second;
}

}  // namespace tcid::analysis
