#include "web/remote_read.h"

#include <snappy.h>

#include <bit>
#include <protozero/pbf_writer.hpp>

#include "text/encoding.h"
#include "web/read_request.h"

namespace tcid::web {
namespace {

// The NaN by which Prometheus knows that a series has ended.
constexpr double kStaleMarker = std::bit_cast<double>(std::uint64_t{0x7FF0000000000002});

// Fields of prompb's messages.
constexpr protozero::pbf_tag_type kResponseResult = 1;
constexpr protozero::pbf_tag_type kResultSeries = 1;
constexpr protozero::pbf_tag_type kSeriesLabel = 1;
constexpr protozero::pbf_tag_type kSeriesSample = 2;
constexpr protozero::pbf_tag_type kLabelName = 1;
constexpr protozero::pbf_tag_type kLabelValue = 2;
constexpr protozero::pbf_tag_type kSampleValue = 1;
constexpr protozero::pbf_tag_type kSampleTime = 2;

std::string Varint(std::uint64_t number) {
  std::string bytes;
  protozero::write_varint(std::back_inserter(bytes), number);
  return bytes;
}

// A snappy block is its length and then elements that refer only to bytes before them. So parts that are compressed
// alone can be joined, and the answer is never in memory uncompressed.
std::shared_ptr<const std::string> SnappyElements(std::string_view bytes) {
  std::string block;
  snappy::Compress(bytes.data(), bytes.size(), &block);
  return http::Share(block.substr(Varint(bytes.size()).size()));
}

void EncodeSeries(const metrics::PastSeries& series, std::string& out) {
  protozero::pbf_writer result(out);
  protozero::pbf_writer message(result, kResultSeries);
  std::string field;
  for (const metrics::Label& label : series.labels) {
    field.clear();
    protozero::pbf_writer pair(field);
    pair.add_string(kLabelName, label.name.data(), label.name.size());
    pair.add_string(kLabelValue, label.value.data(), label.value.size());
    message.add_message(kSeriesLabel, field);
  }
  for (const metrics::Sample& sample : series.samples) {
    field.clear();
    protozero::pbf_writer point(field);
    point.add_double(kSampleValue, sample.value.value_or(kStaleMarker));
    point.add_int64(kSampleTime, sample.time.time_since_epoch().count());
    message.add_message(kSeriesSample, field);
  }
}

class ResponseEncoder {
 public:
  Result<void> AddResult(const history::Timeline& timeline, const metrics::Selection& selection, std::int64_t& budget) {
    constexpr std::size_t kPartBytes = 256 << 10;
    const std::size_t header = parts_.size();
    const std::size_t size_before = size_;
    parts_.emplace_back();
    auto read = metrics::ReadPast(timeline, selection, budget, [this](const metrics::PastSeries& series) {
      EncodeSeries(series, pending_);
      if (pending_.size() >= kPartBytes) parts_.push_back(CompressPending());
    });
    if (!pending_.empty()) parts_.push_back(CompressPending());
    pending_ = Varint(protozero::tag_and_type(kResponseResult, protozero::pbf_wire_type::length_delimited)) +
               Varint(size_ - size_before);
    parts_[header] = CompressPending();
    return read;
  }

  http::Response Finish() && {
    parts_.insert(parts_.begin(), http::Share(Varint(size_)));
    return {.content_type = "application/x-protobuf",
            .headers = {{"Content-Encoding", "snappy"}},
            .body = std::move(parts_)};
  }

 private:
  std::shared_ptr<const std::string> CompressPending() {
    size_ += pending_.size();
    auto part = SnappyElements(pending_);
    pending_.clear();
    return part;
  }

  std::vector<std::shared_ptr<const std::string>> parts_;
  std::string pending_;
  std::size_t size_ = 0;  // Uncompressed.
};

}  // namespace

http::Response AnswerRemoteRead(std::string_view body, const history::Timeline& timeline, Time now) {
  const auto selections = DecodeReadRequest(body, now);
  if (!selections) {
    return http::TextResponse(selections.error().fault == Fault::kOverLimit ? 413 : 400,
                              text::Printable(selections.error().message));
  }
  ResponseEncoder encoder;
  std::int64_t budget = timeline.config->history.max_samples;
  for (const metrics::Selection& selection : *selections) {
    if (const auto added = encoder.AddResult(timeline, selection, budget); !added) {
      return http::TextResponse(422, added.error().message);
    }
  }
  return std::move(encoder).Finish();
}

}  // namespace tcid::web
