find_package(glfw3 3.3 REQUIRED)
find_program(GLAD glad REQUIRED)

# glad opens libEGL at run time, so the commands that draw nothing work without it.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/src/gl.c ${generated}/src/egl.c
  COMMAND ${GLAD} --quiet --reproducible --out-path ${generated} --api gl:core=4.5,egl=1.5 --extensions
    EGL_EXT_device_enumeration,EGL_EXT_device_query,EGL_EXT_platform_base,EGL_EXT_platform_device,EGL_NV_device_cuda
    c --loader)
add_library(spindrift_glad STATIC ${generated}/src/gl.c ${generated}/src/egl.c)
target_include_directories(spindrift_glad SYSTEM PUBLIC ${generated}/include)
target_compile_definitions(spindrift_glad PUBLIC EGL_NO_X11)
target_link_libraries(spindrift_glad PRIVATE ${CMAKE_DL_LIBS})

# Those in kernels/ are compiled as C++ too.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl ${PROJECT_SOURCE_DIR}/kernels/*/*.glsl)
add_custom_command(
  OUTPUT ${generated}/include/shaders.inc
  DEPENDS ${shaders}
  COMMAND ${CMAKE_COMMAND} "-DSHADERS=${shaders}" -DOUTPUT=${generated}/include/shaders.inc
    -P ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(spindrift_viewer STATIC ${sources} ${generated}/include/shaders.inc)
target_link_libraries(spindrift_viewer PUBLIC spindrift spindrift_glad PRIVATE spindrift_settings fmt::fmt)
if(SPINDRIFT_HAS_CUDA)
  target_link_libraries(spindrift_viewer PRIVATE CUDA::cudart_static)
endif()

# The window and its panels. Debian's libimgui.a has the GLFW and OpenGL backends in it.
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
find_file(SPINDRIFT_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF REQUIRED)
file(GLOB ui_sources CONFIGURE_DEPENDS ui/*.cpp)
add_library(spindrift_ui STATIC ${ui_sources})
target_compile_definitions(spindrift_ui PRIVATE GLFW_INCLUDE_NONE SPINDRIFT_FONT="${SPINDRIFT_FONT}")
target_link_libraries(spindrift_ui PUBLIC spindrift_viewer PkgConfig::imgui PRIVATE spindrift_settings fmt::fmt glfw)
