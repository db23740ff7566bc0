# Writes OUTPUT, a list of {name, source} pairs for the .glsl files of FOLDER. Run with `cmake -P`.

file(GLOB shaders ${FOLDER}/*.glsl)
set(pairs "")
foreach(shader IN LISTS shaders)
  cmake_path(GET shader FILENAME name)
  file(READ ${shader} source)
  string(APPEND pairs "{\"${name}\", R\"glsl(${source})glsl\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${pairs}")
