# In the order in which data moves. A layer uses only layers above it.
tcid_layer(results PUBLIC tl::expected)
tcid_layer(text USES results PUBLIC fmt::fmt PRIVATE PkgConfig::re2 PkgConfig::xxhash)
tcid_layer(logging USES text PRIVATE spdlog::spdlog)
tcid_layer(config USES text PUBLIC PkgConfig::yaml)
tcid_layer(sources USES config PUBLIC Threads::Threads PRIVATE CURL::libcurl nlohmann_json::nlohmann_json)
tcid_layer(web USES config logging PRIVATE PkgConfig::httplib OpenSSL::SSL PkgConfig::crypt Threads::Threads)
