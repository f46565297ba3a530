#include "web/read_request.h"

#include <fmt/core.h>
#include <snappy.h>

#include <algorithm>
#include <protozero/pbf_reader.hpp>

namespace tcid::web {
namespace {

using metrics::Matcher;
using protozero::pbf_reader;

constexpr std::size_t kMaxDecodedBytes = 1 << 20;
constexpr std::size_t kMaxQueries = 32;
constexpr std::size_t kMaxMatchers = 64;  // In one request. A compiled pattern can take megabytes.

// Fields of prompb's messages, with their wire types.
constexpr std::uint32_t Number(std::uint32_t tag) {
  return protozero::tag_and_type(tag, protozero::pbf_wire_type::varint);
}
constexpr std::uint32_t Nested(std::uint32_t tag) {
  return protozero::tag_and_type(tag, protozero::pbf_wire_type::length_delimited);
}
constexpr auto kRequestQuery = Nested(1);
constexpr auto kRequestAcceptedType = Number(2);
constexpr auto kRequestAcceptedTypes = Nested(2);
constexpr auto kQueryStart = Number(1);
constexpr auto kQueryEnd = Number(2);
constexpr auto kQueryMatcher = Nested(3);
constexpr auto kQueryHints = Nested(4);
constexpr auto kHintsEnd = Number(4);
constexpr auto kMatcherKind = Number(1);
constexpr auto kMatcherName = Nested(2);
constexpr auto kMatcherValue = Nested(3);
constexpr int kSamplesResponse = 0;

class RequestDecoder {
 public:
  explicit RequestDecoder(Time now) : now_(now) {}

  Result<std::vector<metrics::Selection>> Decode(pbf_reader request) {
    std::vector<metrics::Selection> selections;
    std::vector<int> accepted;
    while (request.next()) {
      if (request.tag_and_type() == kRequestQuery) {
        if (selections.size() == kMaxQueries) {
          return Fail(Fault::kOverLimit, fmt::format("more than the limit of {} queries", kMaxQueries));
        }
        auto selection = DecodeQuery(request.get_message());
        if (!selection) return Fail(selection.error());
        selections.push_back(std::move(*selection));
      } else if (request.tag_and_type() == kRequestAcceptedType) {
        accepted.push_back(request.get_enum());
      } else if (request.tag_and_type() == kRequestAcceptedTypes) {
        for (const int type : request.get_packed_enum()) accepted.push_back(type);
      } else {
        request.skip();
      }
    }
    if (!accepted.empty() && std::ranges::count(accepted, kSamplesResponse) == 0) {
      return Fail(Fault::kMalformed, "only the response type SAMPLES is served");
    }
    return selections;
  }

 private:
  Result<metrics::Selection> DecodeQuery(pbf_reader query) {
    metrics::Selection selection;
    while (query.next()) {
      if (query.tag_and_type() == kQueryStart) {
        selection.start = Time(Duration(std::max<std::int64_t>(query.get_int64(), 0)));
      } else if (query.tag_and_type() == kQueryEnd) {
        selection.end = NotAfterNow(query.get_int64());
      } else if (query.tag_and_type() == kQueryMatcher) {
        auto matcher = DecodeMatcher(query.get_message());
        if (!matcher) return Fail(matcher.error());
        selection.matchers.push_back(std::move(*matcher));
      } else if (query.tag_and_type() == kQueryHints) {
        for (pbf_reader hints = query.get_message(); hints.next();) {
          hints.tag_and_type() == kHintsEnd ? selection.instants.assign({NotAfterNow(hints.get_int64())})
                                            : hints.skip();
        }
      } else {
        query.skip();
      }
    }
    selection.instants.push_back(selection.end);
    return selection;
  }

  Result<Matcher> DecodeMatcher(pbf_reader matcher) {
    if (++matchers_ > kMaxMatchers) {
      return Fail(Fault::kOverLimit, fmt::format("more than the limit of {} matchers", kMaxMatchers));
    }
    int kind = 0;
    std::string name;
    std::string value;
    while (matcher.next()) {
      if (matcher.tag_and_type() == kMatcherKind) {
        kind = matcher.get_enum();
      } else if (matcher.tag_and_type() == kMatcherName) {
        name = matcher.get_string();
      } else if (matcher.tag_and_type() == kMatcherValue) {
        value = matcher.get_string();
      } else {
        matcher.skip();
      }
    }
    if (kind < 0 || kind > static_cast<int>(Matcher::Kind::kNotRegex)) {
      return Fail(Fault::kMalformed, fmt::format("unknown matcher type {}", kind));
    }
    return Matcher::Make(static_cast<Matcher::Kind>(kind), std::move(name), std::move(value));
  }

  Time NotAfterNow(std::int64_t milliseconds) const { return std::min(Time(Duration(milliseconds)), now_); }

  Time now_;
  std::size_t matchers_ = 0;
};

}  // namespace

Result<std::vector<metrics::Selection>> DecodeReadRequest(std::string_view body, Time now) {
  std::size_t size = 0;
  if (snappy::GetUncompressedLength(body.data(), body.size(), &size) && size > kMaxDecodedBytes) {
    return Fail(Fault::kOverLimit,
                fmt::format("the request unpacks to more than the limit of {} bytes", kMaxDecodedBytes));
  }
  std::string message;
  if (!snappy::Uncompress(body.data(), body.size(), &message)) {
    return Fail(Fault::kMalformed, "the body is not a snappy block");
  }
  try {
    return RequestDecoder(now).Decode(pbf_reader(message));
  } catch (const protozero::exception& error) {
    return Fail(Fault::kMalformed, fmt::format("the body is not a ReadRequest: {}", error.what()));
  }
}

}  // namespace tcid::web
