# Writes the C file `output`, in which the array `symbol` holds the bytes of `input`.
file(READ ${input} bytes HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
file(WRITE ${output} "const char ${symbol}[] = {${bytes}0};\n")
