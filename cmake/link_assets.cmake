# Tells the programs that link `target` which folder holds the built-in scenes. It is compiled in their build, and not
# into the library, so that an installed prefix can move.
function(spindrift_link_assets target folder)
  if(NOT TARGET spindrift_assets)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/spindrift_assets.cpp)
    file(CONFIGURE OUTPUT ${source} @ONLY
      CONTENT "extern \"C\" const char* spindrift_linked_assets() { return R\"folder(@folder@)folder\"; }\n")
    add_library(spindrift_assets STATIC ${source})
    set_target_properties(spindrift_assets PROPERTIES POSITION_INDEPENDENT_CODE ON)
    # The library's reference is weak, and would take nothing from an archive.
    target_link_libraries(spindrift_assets INTERFACE -Wl,--undefined=spindrift_linked_assets)
  endif()
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<BUILD_INTERFACE:spindrift_assets>)
endfunction()
