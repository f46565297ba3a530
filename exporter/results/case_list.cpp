#include "results/case_list.h"

namespace tcid {

void CaseList::Add(const Case& record) {
  const auto append = [this](std::string_view field) {
    text_ += field;
    return static_cast<std::uint32_t>(field.size());
  };
  rows_.push_back({.start = text_.size(),
                   .seconds = record.seconds.value_or(-1),
                   .suite = record.suite,
                   .classname_size = append(record.classname),
                   .name_size = append(record.name),
                   .file_size = append(record.file),
                   .message_size = append(record.message),
                   .status = record.status,
                   .flaky = record.flaky});
}

Case CaseList::operator[](std::size_t index) const {
  const Row& row = rows_.at(index);
  std::size_t next = row.start;
  const auto take = [this, &next](std::size_t size) {
    next += size;
    return std::string_view(text_).substr(next - size, size);
  };
  return {.suite = row.suite,
          .classname = take(row.classname_size),
          .name = take(row.name_size),
          .file = take(row.file_size),
          .status = row.status,
          .flaky = row.flaky,
          .seconds = row.seconds < 0 ? std::nullopt : std::optional(row.seconds),
          .message = take(row.message_size)};
}

}  // namespace tcid
