benchwatch_library(api_client clients_ci core_tls)

# Embeds the files that `benchwatch init` writes, as initializers of a map.
set(entries "")
foreach(name
    github-action/action.yml github-action/benchwatch-ci gitlab/benchwatch.yml
    setup/templates/gitea.yml setup/templates/github.yml setup/templates/github-forks.yml
    setup/templates/gitlab.yml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../${name})
  file(READ ../${name} text)
  string(APPEND entries "{\"${name}\", R\"file(${text})file\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/ci_files.inc CONTENT "@entries@" @ONLY)
target_include_directories(clients_setup PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
