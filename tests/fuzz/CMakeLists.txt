file(GLOB targets CONFIGURE_DEPENDS *_target.cpp)
add_library(fuzz_targets STATIC ${targets} invariants.cpp)
target_link_libraries(fuzz_targets PRIVATE tcid_formats tcid_web Snappy::snappy)

if(TCID_BUILD_FUZZER)
  add_executable(fuzzer fuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)
else()
  # With any compiler, so that the targets keep building and what they once found stays fixed.
  target_compile_options(fuzz_targets PRIVATE -O0)
  add_executable(replay_seeds replay_seeds.cpp)
  target_link_libraries(replay_seeds PRIVATE fuzz_targets)
  add_test(NAME fuzz_seeds COMMAND replay_seeds ${CMAKE_CURRENT_SOURCE_DIR}/seeds)
endif()
