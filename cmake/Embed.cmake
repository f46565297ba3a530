# tcid_embed(TARGET FILE...)
#
# Builds text files into TARGET, where views/embedded_files.h lists them. They go into a source file of their own at
# build time, so editing a style sheet recompiles only that.
function(tcid_embed target)
  set(output ${PROJECT_BINARY_DIR}/generated/embedded_files.cpp)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbeddedFiles.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DOUTPUT=${output} -P ${script}
    DEPENDS ${ARGN} ${script}
    COMMENT "Embedding the style sheets and the runbooks"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
