#include <fmt/core.h>
#include <gmock/gmock.h>

#include "http/test_server.h"

namespace tcid::http {
namespace {

using testing::HasSubstr;
using testing::Not;

class HttpRequests : public ServerTest, public testing::WithParamInterface<Wire> {
 protected:
  Answer Post(const std::string& headers, const std::string& body) const {
    return Ask("POST /read HTTP/1.1\r\n" + headers + "\r\n" + body);
  }
  Answer PostSized(const std::string& headers, const std::string& body) const {
    return Post(fmt::format("{}Content-Length: {}\r\n", headers, body.size()), body);
  }
  Answer PostChunked(const std::string& chunks) const { return Post("Transfer-Encoding: chunked\r\n", chunks); }
  static std::string Chunk(const std::string& data) { return fmt::format("{:x}\r\n{}\r\n", data.size(), data); }
};

INSTANTIATE_TEST_SUITE_P(, HttpRequests, testing::Values(Wire::kPlain, Wire::kTls),
                         [](const auto& wire) { return wire.param == Wire::kTls ? "Tls" : "Plain"; });

TEST_P(HttpRequests, PathHoldsAnyModelName) {
  Start(GetParam());
  EXPECT_EQ(Get("/models/a%2Fb+c%20%25%32%35%3F%23%0A%E6%A8%A1").body, "GET /models/a/b+c %25?#\n模 ");
  EXPECT_EQ(Get("/models/模/100%").body, "GET /models/模/100% ");
  EXPECT_EQ(Get("http://example.test/metrics").body, "GET /metrics ");
  const std::string longest = "/" + std::string(7999, 'a');
  EXPECT_EQ(Get(longest).body, "GET " + longest + " ");
  EXPECT_EQ(Get(longest + "a").status, 414);
}

TEST_P(HttpRequests, QueryIsDecoded) {
  handler = [](const Request& request) {
    return TextResponse(200, request.query.at("a") + "|" + request.query.at("b"));
  };
  Start(GetParam());
  EXPECT_EQ(Get("/?a=x+y%2B%26&b=why?").body, "x y+&|why?\n");
}

TEST_P(HttpRequests, HeadMayArriveInAnyPieces) {
  Start(GetParam());
  const auto client = Connect();
  for (const char c : std::string("GET /slow HTTP/1.0\r\nA: b\r\n\r\n")) client->Send({&c, 1});
  EXPECT_EQ(client->ReadAnswer().body, "GET /slow ");
  EXPECT_EQ(Ask("GET /typed HTTP/1.1\nA: b\n\n").body, "GET /typed ");
}

TEST_P(HttpRequests, HeadIsAGetWithoutTheBody) {
  Start(GetParam());
  const Answer answer = Ask("HEAD /x HTTP/1.1\r\n\r\n");
  EXPECT_THAT(answer.head, HasSubstr("Content-Length: 7\r\n"));
  EXPECT_THAT(answer.head, Not(HasSubstr("Accept-Ranges: bytes")));
  EXPECT_EQ(answer.body, "");
}

TEST_P(HttpRequests, ResponseIsSentExactlyAsGiven) {
  const auto large = Share(std::string(3 << 20, 'x'));
  handler = [=](const Request& request) {
    if (request.path == "/empty") return Response{.status = 302, .headers = {{"Location", "/a%2Fb"}}};
    return Response{.status = 404, .body = {Share(""), large, Share(""), Share("tail")}};
  };
  Start(GetParam());
  const Answer answer = Get("/", "Accept-Encoding: br, gzip, zstd\r\n");
  EXPECT_EQ(answer.status, 404);
  EXPECT_THAT(answer.head, Not(HasSubstr("Content-Encoding")));
  EXPECT_TRUE(answer.body == *large + "tail");
  EXPECT_THAT(Get("/empty").head,
              testing::AllOf(HasSubstr("Location: /a%2Fb\r\n"), HasSubstr("Content-Length: 0\r\n")));
}

TEST_P(HttpRequests, GzipIsAcceptedUnlessItsWeightIsZero) {
  handler = [](const Request& request) { return Response{.body = {Share(request.accepts_gzip ? "yes" : "no")}}; };
  Start(GetParam());
  for (const std::string offer : {"gzip", "br, GZIP;q=0.001", "*", "gzip, *;q=0", "br\r\nAccept-Encoding: gzip"}) {
    EXPECT_EQ(Get("/", "Accept-Encoding: " + offer + "\r\n").body, "yes") << offer;
  }
  for (const std::string offer : {"", "br", "gzip;q=0", "gzip ; q=0.000, *", "*;q=0", "notgzip"}) {
    EXPECT_EQ(Get("/", "Accept-Encoding: " + offer + "\r\n").body, "no") << offer;
  }
}

TEST_P(HttpRequests, RangeIsIgnored) {
  Start(GetParam());
  std::string many = "0-1";
  while (many.size() < 16'000) many += ",0-1";
  for (const std::string& ranges : {std::string("1-2"), std::string("5-99999"), std::string("nonsense"), many}) {
    const Answer answer = Get("/whole", "Range: bytes=" + ranges + "\r\n");
    EXPECT_EQ(answer.status, 200);
    EXPECT_EQ(answer.body, "GET /whole ");
  }
}

TEST_P(HttpRequests, HeaderFloodsAreRefused) {
  Start(GetParam());
  std::string many;
  while (many.size() < 1 << 20) many += "A: b\r\n";
  EXPECT_EQ(Get("/", many).status, 431);
  EXPECT_EQ(Get("/", "A: " + std::string(1 << 20, 'b') + "\r\n").status, 431);
  EXPECT_EQ(Get("/", "Cookie: " + std::string(30'000, 'b') + "\r\n").status, 200);
  EXPECT_TRUE(EventuallyRefused("head_too_large", 2));
}

TEST_P(HttpRequests, MalformedHeadsAreRefused) {
  Start(GetParam());
  for (const std::string head :
       {"", "GET /", "GET / HTTP/2.0", "GET x HTTP/1.1", "GET /a b HTTP/1.1", "GET /\x01 HTTP/1.1", "GET /\ta HTTP/1.1",
        "GET / HTTP/1.1\r\nNo colon", "GET / HTTP/1.1\r\nA : b", "GET / HTTP/1.1\r\nA: b\rC: d",
        "POST / HTTP/1.1\r\nContent-Length: -1", "POST / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2",
        "POST / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked"}) {
    EXPECT_EQ(Ask(head + "\r\n\r\n").status, 400) << head;
  }
  EXPECT_TRUE(EventuallyRefused("malformed", 13));
}

TEST_P(HttpRequests, OtherMethodsAreRefused) {
  Start(GetParam());
  const Answer answer = Ask("PUT / HTTP/1.1\r\nContent-Length: 1000000\r\n\r\n" + std::string(1'000'000, 'x'));
  EXPECT_EQ(answer.status, 405);
  EXPECT_THAT(answer.head, HasSubstr("Allow: GET, HEAD, POST, DELETE\r\n"));
}

TEST_P(HttpRequests, BodyArrivesUndecoded) {
  Start(GetParam());
  const std::string binary("\0\xFF\r\n\r\na=%41", 11);
  EXPECT_EQ(PostSized("Content-Encoding: snappy\r\n", binary).body, "POST /read " + binary);
  EXPECT_EQ(PostSized("Content-Type: application/x-www-form-urlencoded\r\n", binary).body, "POST /read " + binary);
  EXPECT_EQ(PostChunked(Chunk("a") + Chunk(binary) + Chunk("")).body, "POST /read a" + binary);
  EXPECT_EQ(Post("", "").body, "POST /read ");
}

TEST_P(HttpRequests, ClientThatExpectsContinueGetsIt) {
  Start(GetParam());
  const auto client = Connect();
  client->Send("POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n");
  std::string interim;
  for (int i = 0; i < 100 && !interim.ends_with("\r\n\r\n"); ++i) interim += client->Receive(1);
  EXPECT_EQ(interim, "HTTP/1.1 100 Continue\r\n\r\n");
  client->Send("hi");
  EXPECT_EQ(client->ReadAnswer().body, "POST / hi");
}

TEST_P(HttpRequests, BodyLimitIsExact) {
  Start(GetParam());
  const std::string largest(kMaxRequestBodyBytes, 'x');
  EXPECT_EQ(PostSized("", largest).status, 200);
  EXPECT_EQ(PostSized("", largest + "x").status, 413);
  EXPECT_EQ(PostChunked(Chunk(largest) + Chunk("")).status, 200);
  EXPECT_EQ(PostChunked(Chunk(largest) + Chunk("x") + Chunk("")).status, 413);
  EXPECT_TRUE(EventuallyRefused("body_too_large", 2));
}

TEST_P(HttpRequests, ClientThatSendsAllOfAHugeBodyStillSeesTheRefusal) {
  options.limits.linger = std::chrono::seconds(30);
  Start(GetParam());
  const std::string huge = Chunk(std::string(20 << 20, 'x'));
  for (const std::string& framing :
       {fmt::format("Content-Length: {}", huge.size()), std::string("Transfer-Encoding: chunked")}) {
    const auto client = Connect();
    EXPECT_TRUE(client->Send(fmt::format("POST / HTTP/1.1\r\n{}\r\n\r\n{}", framing, huge)));
    EXPECT_EQ(client->ReadAnswer().status, 413);
  }
}

TEST_P(HttpRequests, HostileChunksAreRefused) {
  Start(GetParam());
  const std::string endless(1 << 20, '0');
  for (const std::string& chunks :
       {endless, "-2\r\n" + endless, "fffffffffffffffe\r\n" + endless, "zz\r\n" + endless}) {
    EXPECT_THAT(PostChunked(chunks).status, testing::AnyOf(400, 413)) << chunks.substr(0, 20);
  }
}

TEST_P(HttpRequests, CompressedAndMultipartBodiesAreRefused) {
  Start(GetParam());
  for (const std::string header : {"Content-Encoding: gzip", "Content-Encoding: br", "Content-Encoding: snappy, gzip",
                                   "Content-Type: Multipart/form-data; boundary=x"}) {
    EXPECT_EQ(PostSized(header + "\r\n", "body").status, 415) << header;
  }
  EXPECT_EQ(Post("Transfer-Encoding: gzip, chunked\r\n", Chunk("")).status, 415);
  EXPECT_TRUE(EventuallyRefused("encoding", 5));
}

TEST_P(HttpRequests, NothingAfterARequestIsTakenForAnother) {
  Start(GetParam());
  const std::string hidden = "GET /hidden HTTP/1.1\r\n\r\n";
  const Answer refused = PostSized("Content-Encoding: gzip\r\n", hidden);
  EXPECT_THAT(refused.head, HasSubstr("Connection: close\r\n"));
  EXPECT_THAT(refused.body, Not(HasSubstr("hidden")));
  EXPECT_EQ(Ask("GET /first HTTP/1.1\r\n\r\n" + hidden).body, "GET /first ");
}

TEST_P(HttpRequests, ExceptionStaysInTheLog) {
  handler = [](const Request&) -> Response { throw std::runtime_error("thrown on purpose"); };
  Start(GetParam());
  const Answer answer = Get("/");
  EXPECT_EQ(answer.status, 500);
  EXPECT_THAT(answer.head + answer.body, Not(HasSubstr("on purpose")));
}

}  // namespace
}  // namespace tcid::http
