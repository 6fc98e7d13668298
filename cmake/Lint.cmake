# The units that tools/tidy checks, listed in lint-units.txt. They are never
# built. clang-tidy spends about 25 s a unit on the libraries' headers, so the
# units are few and large, and together they hold every source file.
file(GLOB_RECURSE remaining CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  core/*.cc api/*.cc clients/*.cc storage/*.cc services/*.cc tests/*.cc deploy/*.cc
  tools/*.cc)

# Each takes the files that no earlier one did; each file that is left, being a
# program, is a unit by itself. The slowest come first.
set(patterns
  "^core/(analysis|stats)/"
  "^core/"
  "^services/web/"
  "^(storage|services)/"
  "^(api|clients)/"
  "^tests/core/"
  "^tests/(api|clients|database|fuzz|services|storage|support)/")
set(units)
foreach(pattern ${patterns})
  set(files ${remaining})
  list(FILTER files INCLUDE REGEX ${pattern})
  list(FILTER remaining EXCLUDE REGEX ${pattern})
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/)
  list(LENGTH units number)
  benchwatch_unify(unit lint${number} ${files})
  list(APPEND units ${unit})
endforeach()
list(TRANSFORM remaining PREPEND ${PROJECT_SOURCE_DIR}/)
list(APPEND units ${remaining})
list(JOIN units "\n" lines)
file(CONFIGURE OUTPUT lint-units.txt CONTENT "${lines}\n" @ONLY)

add_library(lint_units OBJECT EXCLUDE_FROM_ALL ${units})
get_property(targets GLOBAL PROPERTY BENCHWATCH_TARGETS)
foreach(target ${targets})
  target_include_directories(lint_units PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
  target_compile_definitions(lint_units PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
endforeach()
target_link_libraries(lint_units PRIVATE proto_services deps::pq)
