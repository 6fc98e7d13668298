# A script that writes the bytes of INPUT to OUTPUT as a C++ string literal.
file(READ ${INPUT} digits HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escapes "${digits}")
file(WRITE ${OUTPUT} "\"${escapes}\"\n")
