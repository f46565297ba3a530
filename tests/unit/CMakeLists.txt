find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(unit_tests ${sources})
target_include_directories(unit_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(unit_tests PRIVATE TCID_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
# The code under test is optimised as its build says. Optimising the tests as well would only cost build time.
target_compile_options(unit_tests PRIVATE -O0)
target_link_libraries(unit_tests PRIVATE tcid_cli OpenSSL::SSL SQLite::SQLite3 Snappy::snappy ZLIB::ZLIB protozero GTest::gmock GTest::gtest_main rapidcheck)

# A full build then takes longer, because each folder parses GoogleTest again. A build after an edit is shorter.
if(TCID_SPLIT_UNIT_TESTS)
  set_target_properties(unit_tests PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH path ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    string(REGEX MATCH "^[a-z_]+" folder ${path})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endif()

add_test(NAME unit COMMAND unit_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
