# Writes to ${output} a C file with the digest of the sources under ${folder}.
file(GLOB_RECURSE names RELATIVE ${folder} ${folder}/*.c ${folder}/*.h)
foreach(name ${names})
  file(SHA256 ${folder}/${name} digest)
  string(APPEND all "${name} ${digest}\n")
endforeach()
string(SHA256 digest "${all}")
file(WRITE ${output} "const char sources_digest[] = \"${digest}\";\n")
