# A script that writes OUTPUT, a source file that defines DetectorSourcesDigest()
# from the contents of the files that LIST names, one a line.
file(STRINGS ${LIST} files)
set(digests "")
foreach(file ${files})
  file(SHA256 ${file} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING ${digest} 0 12 digest)
file(WRITE ${OUTPUT} "namespace benchwatch::analysis {
const char* DetectorSourcesDigest() { return \"${digest}\"; }
}
")
