# cmake -DFILES=LIST -DOUTPUT=FILE -P WriteFindingsVersion.cmake. See Versions.cmake.
set(hashes "")
foreach(file IN LISTS FILES)
  file(SHA256 ${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 version "${hashes}")
file(WRITE ${OUTPUT} "#include \"findings_version.h\"\nconst std::string_view tcid::kFindingsVersion = \"${version}\";\n")
