#pragma once

#include <compare>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "history/stored_findings.h"

namespace tcid::history {

struct PastRun {
  FindingsId findings = 0;
  SummaryRef summary;
  std::int64_t number = 0;   // Of its row.
  std::uint64_t inputs = 0;  // What it was analysed from.
  Time time;                 // The same as the summary's, without loading it.
  std::optional<Time> next_due;
  Time published_at;  // From when /metrics shows it. Strictly increasing within a stream.
  std::string id;     // The same as the summary's, too.
  Time arrived_at;    // When its last file landed.
};

// A list that changes only at its end, and whose copies share all but their last few runs. Copying it for each new
// timeline therefore costs next to nothing, however long the history is.
class RunList {
 public:
  class Iterator {
   public:
    using iterator_category = std::random_access_iterator_tag;
    using value_type = PastRun;
    using difference_type = std::ptrdiff_t;
    using pointer = const PastRun*;
    using reference = const PastRun&;

    Iterator() = default;
    Iterator(const RunList* list, difference_type index) : list_(list), index_(index) {}

    reference operator*() const { return (*list_)[index_]; }
    pointer operator->() const { return &**this; }
    reference operator[](difference_type steps) const { return *(*this + steps); }

    Iterator& operator+=(difference_type steps) { return *this = *this + steps; }
    Iterator& operator-=(difference_type steps) { return *this += -steps; }
    Iterator& operator++() { return *this += 1; }
    Iterator& operator--() { return *this -= 1; }
    Iterator operator++(int) { return ++*this - 1; }
    Iterator operator--(int) { return --*this + 1; }
    friend Iterator operator+(Iterator it, difference_type steps) { return {it.list_, it.index_ + steps}; }
    friend Iterator operator+(difference_type steps, Iterator it) { return it + steps; }
    friend Iterator operator-(Iterator it, difference_type steps) { return it + -steps; }
    friend difference_type operator-(Iterator a, Iterator b) { return a.index_ - b.index_; }
    bool operator==(const Iterator& other) const { return index_ == other.index_; }
    std::strong_ordering operator<=>(const Iterator& other) const { return index_ <=> other.index_; }

   private:
    const RunList* list_ = nullptr;
    difference_type index_ = 0;
  };

  std::size_t size() const { return shared_.size() * kChunkSize + last_.size(); }
  bool empty() const { return size() == 0; }
  const PastRun& operator[](std::size_t index) const;
  const PastRun& front() const { return (*this)[0]; }
  const PastRun& back() const { return (*this)[size() - 1]; }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, static_cast<std::ptrdiff_t>(size())}; }

  // How many runs took place before `time`, and how many up to and including it.
  std::size_t CountBefore(Time time) const;
  std::size_t CountUpTo(Time time) const;

  void Append(PastRun run);
  // Keeps the first `count`, which must be at most size().
  void Truncate(std::size_t count);

 private:
  static constexpr std::size_t kChunkSize = 256;

  std::vector<std::shared_ptr<const std::vector<PastRun>>> shared_;  // Full chunks.
  std::vector<PastRun> last_;
};

}  // namespace tcid::history
