#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "results/counts.h"

namespace tcid {

// One <testcase> record of a JUnit file. It does not own its text.
struct Case {
  std::uint32_t suite = 0;  // Its parent element, as an index into Report::junit_suites.
  std::string_view classname;
  std::string_view name;
  std::string_view file;
  Status status = Status::kPassed;
  bool flaky = false;
  std::optional<double> seconds;
  std::string_view message;
};

// The records of one file. There can be millions, so all their text is kept in one string.
class CaseList {
 public:
  class Iterator {
   public:
    Iterator(const CaseList& list, std::size_t index) : list_(&list), index_(index) {}
    Case operator*() const { return (*list_)[index_]; }
    void operator++() { ++index_; }
    bool operator==(const Iterator&) const = default;

   private:
    const CaseList* list_;
    std::size_t index_;
  };

  // Copies the record's text.
  void Add(const Case& record);

  // A Case is valid until the list is changed or moved. Throws std::out_of_range if there is no such record.
  Case operator[](std::size_t index) const;
  Iterator begin() const { return {*this, 0}; }
  Iterator end() const { return {*this, size()}; }
  std::size_t size() const { return rows_.size(); }
  bool empty() const { return rows_.empty(); }

  bool operator==(const CaseList&) const = default;

  template <typename Archive>
  friend void serialize(Archive& archive, CaseList& list) {
    archive(list.rows_, list.text_);
  }

 private:
  struct Row {
    std::uint64_t start = 0;  // In text_, where the classname, name, file and message follow each other.
    double seconds = -1;      // Negative if unknown.
    std::uint32_t suite = 0;
    std::uint32_t classname_size = 0;
    std::uint32_t name_size = 0;
    std::uint32_t file_size = 0;
    std::uint32_t message_size = 0;
    Status status = Status::kPassed;
    bool flaky = false;

    bool operator==(const Row&) const = default;

    template <typename Archive>
    void serialize(Archive& archive) {
      archive(start, seconds, suite, classname_size, name_size, file_size, message_size, status, flaky);
    }
  };

  std::deque<Row> rows_;  // A vector would need twice the room while it grows.
  std::string text_;
};

}  // namespace tcid
