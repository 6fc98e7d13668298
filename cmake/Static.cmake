# Links the client with no shared library at all. Only linking changes, so
# ccache can reuse the objects of the release build.
if(BENCHWATCH_SERVER)
  message(FATAL_ERROR "BENCHWATCH_STATIC needs -DBENCHWATCH_SERVER=OFF")
endif()

get_directory_property(dependencies IMPORTED_TARGETS)
list(FILTER dependencies INCLUDE REGEX "^PkgConfig::")
set(archives)
foreach(dependency ${dependencies})
  set_property(TARGET ${dependency} PROPERTY INTERFACE_LINK_LIBRARIES)
  string(REPLACE "PkgConfig::" "" name ${dependency})
  list(APPEND archives ${${name}_STATIC_LIBRARIES})
endforeach()
list(REMOVE_DUPLICATES archives)
list(TRANSFORM archives PREPEND -l)
list(JOIN archives " " archives)

# gRPC's and Abseil's archives refer to one another in no usable order.
set(CMAKE_CXX_STANDARD_LIBRARIES "-Wl,--start-group ${archives} -Wl,--end-group")
add_link_options(-static -s -Wl,--gc-sections)
