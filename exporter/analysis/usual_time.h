#pragma once

#include <array>
#include <cstdint>

#include "results/test.h"

namespace tcid::analysis {

// Whether a time is clearly above another: by half, and by enough that a coarse clock cannot explain it.
bool IsClearlySlower(Milliseconds time, Milliseconds before);

// The last times of a test or a model. Every timed test has one, so each time is kept to three digits in two bytes.
class UsualTime {
 public:
  static constexpr std::size_t kLength = 15;

  void Add(Milliseconds time);

  // Whether the time is clearly above the median, and also above the noise. False while there are too few times.
  bool IsSlow(Milliseconds time) const;
  // There must be a time.
  Milliseconds Median() const;

  template <typename Archive>
  friend void serialize(Archive& archive, UsualTime& usual) {
    archive(usual.times_, usual.count_);
  }

 private:
  Milliseconds InOrder(std::size_t rank) const;

  std::array<std::uint16_t, kLength> times_{};  // Newest first.
  std::uint8_t count_ = 0;
};

}  // namespace tcid::analysis
