# Writes OUTPUT, a list of {name, source} pairs for the files in SHADERS. Run with `cmake -P`.

set(pairs "")
foreach(shader IN LISTS SHADERS)
  cmake_path(GET shader FILENAME name)
  file(READ ${shader} source)
  string(APPEND pairs "{\"${name}\", R\"glsl(${source})glsl\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${pairs}")
