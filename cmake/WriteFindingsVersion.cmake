# cmake -DkFindingsVersion=FILES -DkStateLayoutVersion=FILES -DOUTPUT=FILE -P WriteFindingsVersion.cmake
# See Versions.cmake.
set(source "#include \"findings_version.h\"\n")
foreach(name kFindingsVersion kStateLayoutVersion)
  set(hashes "")
  foreach(file IN LISTS ${name})
    file(SHA256 ${file} hash)
    string(APPEND hashes ${hash})
  endforeach()
  string(SHA256 version "${hashes}")
  string(APPEND source "const std::string_view tcid::${name} = \"${version}\";\n")
endforeach()
file(WRITE ${OUTPUT} "${source}")
