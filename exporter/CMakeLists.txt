# In the order in which data moves. A layer uses only layers above it.
tcid_layer(results PUBLIC tl::expected)
tcid_layer(text USES results PUBLIC fmt::fmt PRIVATE PkgConfig::re2 PkgConfig::xxhash)
tcid_layer(logging USES text PRIVATE spdlog::spdlog)
tcid_layer(config USES text PUBLIC PkgConfig::yaml)
tcid_layer(sources USES config PUBLIC Threads::Threads PRIVATE CURL::libcurl nlohmann_json::nlohmann_json)
tcid_layer(formats USES text PUBLIC simdjson::simdjson pugixml::pugixml PRIVATE nlohmann_json::nlohmann_json)
tcid_layer(store USES config PUBLIC cereal::cereal PRIVATE SQLite::SQLite3 PkgConfig::zstd)
tcid_layer(analysis USES config)
tcid_layer(history USES sources store analysis PRIVATE tcid_versions)
tcid_layer(metrics USES history PUBLIC PkgConfig::prometheus PRIVATE tcid_versions)
tcid_layer(web USES metrics logging
           PRIVATE httplib::httplib OpenSSL::SSL PkgConfig::crypt protozero Snappy::snappy ZLIB::ZLIB tcid_versions)
tcid_layer(app USES formats web PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json tcid_versions)

add_executable(tcid_exporter main.cpp)
target_link_libraries(tcid_exporter PRIVATE tcid_app)
