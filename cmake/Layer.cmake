# tcid_layer(NAME [USES layer...] [PUBLIC library...] [PRIVATE library...])
#
# Builds exporter/NAME as the library tcid_NAME. Its headers are reached through a link in a folder of its own, so a
# file can include only from the layers that it USES: an include against the flow of data does not compile.
function(tcid_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PUBLIC;PRIVATE")
  set(folder ${PROJECT_SOURCE_DIR}/exporter/${name})
  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${folder} ${include_root}/${name} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(TRANSFORM arg_USES PREPEND tcid_)
  add_library(tcid_${name} STATIC ${sources})
  target_include_directories(tcid_${name} PUBLIC ${include_root})
  target_link_libraries(tcid_${name} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
