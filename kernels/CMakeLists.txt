# A .cpp file names kernels, and is compiled for the GPU and for each of the CPU's vector widths. One named *_cpu.cpp is
# for the CPU alone. Those in device/cpu are plain code.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS *.cu)
file(GLOB plain_sources CONFIGURE_DEPENDS device/cpu/*.cpp)
list(FILTER sources EXCLUDE REGEX "^device/cpu/")

add_library(spindrift_kernels STATIC ${plain_sources})
target_link_libraries(spindrift_kernels PUBLIC spindrift_settings spindrift_exact Threads::Threads)
spindrift_add_for_each_width(spindrift_kernels SOURCES ${sources} LIBRARIES spindrift_settings spindrift_exact)

if(SPINDRIFT_HAS_CUDA)
  target_sources(spindrift_kernels PRIVATE ${cuda_sources})
  target_link_libraries(spindrift_kernels PUBLIC CUDA::cudart_static CUDA::nvtx3)
  list(FILTER sources EXCLUDE REGEX "_cpu[.]cpp$")
  foreach(source IN LISTS sources)
    string(REGEX REPLACE "[.]cpp$" ".cu" wrapper ${source})
    file(CONFIGURE OUTPUT ${wrapper} CONTENT "#include \"kernels/${source}\"\n")
    target_sources(spindrift_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${wrapper})
  endforeach()
endif()
