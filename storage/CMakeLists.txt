benchwatch_library(core_query deps::pq)

# Embeds migrations/NNNN_name.sql, in order, as initializers of Migration.
file(GLOB scripts CONFIGURE_DEPENDS migrations/*.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
set(entries "")
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  file(READ ${script} sql)
  string(APPEND entries "{\"${name}\", R\"sql(${sql})sql\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/migrations.inc CONTENT "@entries@" @ONLY)
target_include_directories(storage PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
