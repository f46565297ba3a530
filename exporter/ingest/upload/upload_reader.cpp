#include "ingest/upload/upload_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <semaphore>
#include <utility>

#include "sources/archive/names.h"
#include "text/percent.h"

namespace tcid::ingest {
namespace {

// At most two uploads are parsed at once, and at most one of them is large, so a small one never waits for long.
void ReadInTurn(FileReader& reader, Arrival& arrival) {
  using Turns = std::counting_semaphore<2>;
  static Turns turns(2);
  static std::mutex large;
  const auto in_line = IsLarge(arrival.entry) ? std::unique_lock(large) : std::unique_lock<std::mutex>();
  turns.acquire();
  const std::unique_ptr<Turns, void (*)(Turns*)> turn(&turns, [](Turns* taken) { taken->release(); });
  reader.Read(arrival, {});
}

Error ProblemOfMember(const Arrival& arrival) {
  Error problem = arrival.problem.value_or(Error());
  if (!arrival.entry.stated->member.empty()) problem.message.insert(0, arrival.entry.stated->member + ": ");
  return problem;
}

Result<std::vector<Arrival>> WholeOrNothing(std::vector<Arrival> parsed) {
  Error if_none{Fault::kForeign, "the archive holds no result file"};
  std::vector<Arrival> arrivals;
  for (Arrival& arrival : parsed) {
    if (arrival.problem && !IsIgnored(arrival.problem->fault)) return Fail(ProblemOfMember(arrival));
    const bool is_foreign = arrival.problem && arrival.problem->fault == Fault::kForeign;
    if (arrival.problem && (!is_foreign || parsed.size() == 1)) if_none = ProblemOfMember(arrival);
    if (!is_foreign) arrivals.push_back(std::move(arrival));
  }
  if (std::ranges::all_of(arrivals, [](const Arrival& it) { return it.problem.has_value(); })) return Fail(if_none);
  return arrivals;
}

}  // namespace

std::string PathOfUpload(const StatedPlace& upload) {
  std::string path;
  const auto add = [&path](std::string_view key, const std::string& value) {
    if (!value.empty()) path += fmt::format("{}={}/", key, text::PercentEncoded(value));
  };
  add("hardware", upload.hardware);
  add("suite", upload.suite);
  add("branch", upload.branch);
  add("run", upload.run);
  add("job", upload.job);
  add("shard", upload.shard);
  add("attempt", std::to_string(upload.attempt));
  return path + upload.name;
}

Result<std::vector<Arrival>> ReadUpload(Spool& body, const StatedPlace& upload, const config::Source& source,
                                        const config::Limits& limits, text::Texts& texts) {
  if (body.size() == 0) return Fail(Fault::kTruncated, "the body is empty");
  constexpr std::int64_t kBytesThatTellAnArchive = 512;
  const Result<std::string> start = body.FirstBytes(kBytesThatTellAnArchive);
  if (!start) return Fail(start.error());

  // It is read under its own name, which can tell the suite of a transformers file.
  Arrival whole{.entry = {.path = upload.name, .size = body.size(), .modified = Now()}};
  whole.entry.is_archive = sources::archive::StartsLikeArchive(*start);
  whole.entry.named_directly = whole.entry.is_archive;  // So the one file of a gzip is read whatever its name.
  whole.entry.stated = std::make_shared<const StatedPlace>(upload);
  whole.place = sources::Place(whole.entry.path, whole.entry.stated, source).value();
  FileReader reader(body, source, limits, texts);
  ReadInTurn(reader, whole);

  const Time arrived = Now();
  std::vector<Arrival> files = std::exchange(whole.members, {});
  if (whole.outcome != ReadOutcome::kUnpacked) files.push_back(std::move(whole));
  for (Arrival& file : files) {
    file.entry.path.replace(0, upload.name.size(), PathOfUpload(upload));
    file.entry.modified = arrived;
    file.entry.named_directly = false;
  }
  return WholeOrNothing(std::move(files));
}

}  // namespace tcid::ingest
