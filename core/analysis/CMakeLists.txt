benchwatch_library(core_policy core_stats)

# A server keeps what the detector found, under the detector's version. That
# version is a digest of all code that findings can depend on, so that no change
# can leave stale findings behind.
set(patterns analysis model policy query stats)
list(TRANSFORM patterns REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/core/\\1/*.cc;${PROJECT_SOURCE_DIR}/core/\\1/*.h")
file(GLOB_RECURSE detector_sources CONFIGURE_DEPENDS ${patterns})
list(JOIN detector_sources "\n" lines)
set(list ${CMAKE_CURRENT_BINARY_DIR}/detector_sources.txt)
file(CONFIGURE OUTPUT ${list} CONTENT "${lines}\n" @ONLY)
add_custom_command(OUTPUT detector_digest.cc DEPENDS ${list} ${detector_sources}
  COMMAND ${CMAKE_COMMAND} -DLIST=${list} -DOUTPUT=detector_digest.cc
          -P ${PROJECT_SOURCE_DIR}/cmake/DigestSources.cmake)
target_sources(core_analysis PRIVATE detector_digest.cc)
