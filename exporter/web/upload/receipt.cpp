#include "web/upload/receipt.h"

#include <fmt/core.h>

#include <array>

#include "text/percent.h"
#include "views/api/posts.h"

namespace tcid::web {

http::Response UploadReceipt(std::span<const ingest::Arrival> files, const StatedPlace& upload,
                             const ingest::StoredUpload& stored, const std::string& base_url) {
  constexpr std::size_t kMostNotes = 20;
  Counts counts = Counts::Zero();
  int result_files = 0;
  std::vector<std::string> notes = stored.notes;
  for (const ingest::Arrival& file : files) {
    counts += file.counts;
    result_files += file.problem ? 0 : 1;
    const std::string& member = file.entry.stated->member;
    for (const std::string& note : file.problem ? std::vector{file.problem->message} : file.facts.header.notes) {
      if (notes.size() < kMostNotes) notes.push_back(member.empty() ? note : fmt::format("{}: {}", member, note));
    }
  }

  const std::vector<std::pair<std::string, std::string>> run{
      {"hardware", upload.hardware}, {"suite", stored.suite}, {"branch", upload.branch}, {"at", stored.run}};
  constexpr std::array kChanges{"stored", "replaced", "unchanged"};
  const views::UploadReceipt receipt{kChanges.at(static_cast<std::size_t>(stored.change)),
                                     upload.hardware,
                                     stored.suite,
                                     stored.run,
                                     upload.name,
                                     result_files,
                                     counts,
                                     notes,
                                     text::WithQuery(base_url + "/", run)};
  return {.status = stored.change == ingest::StoredUpload::Change::kNone ? 200 : 201,
          .content_type = "application/json",
          .body = {http::Share(views::JsonLine(receipt))}};
}

}  // namespace tcid::web
