#include "http/listener.h"

#include <gmock/gmock.h>

#include "http/test_server.h"

namespace tcid::http {
namespace {

using Listening = ServerTest;

TEST_F(Listening, SecondServerCannotShareThePort) {
  Start(Wire::kPlain);
  const auto second = Server::Listen({.listen_address = server->address()});
  ASSERT_FALSE(second);
  EXPECT_THAT(second.error().message, testing::HasSubstr(server->address() + "\": address already in use"));
}

TEST_F(Listening, PortIsFreeAgainRightAfterServing) {
  Start(Wire::kPlain);
  EXPECT_EQ(Get("/").status, 200);
  const std::string address = server->address();
  server.reset();
  EXPECT_TRUE(Server::Listen({.listen_address = address}));
}

TEST_F(Listening, NoHostMeansEveryInterfaceAndANameMeansIpv4) {
  EXPECT_THAT(Listener::Bind(":0").value()->address(), testing::MatchesRegex(R"((\[::\]|0\.0\.0\.0):[1-9][0-9]*)"));
  EXPECT_THAT(Listener::Bind("localhost:0").value()->address(), testing::StartsWith("127.0.0.1:"));
}

TEST_F(Listening, BadAddressIsExplained) {
  for (const char* address :
       {"", "10325", "localhost", "localhost:", ":65536", ":-1", "::1:80", "http://localhost:80"}) {
    const auto bound = Listener::Bind(address);
    ASSERT_FALSE(bound) << address;
    EXPECT_THAT(bound.error().message, testing::HasSubstr("expected an address such as"));
  }
}

}  // namespace
}  // namespace tcid::http
