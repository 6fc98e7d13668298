# What `cmake --install` puts under the prefix. The Debian package starts from it.
include(GNUInstallDirs)
set(shared ${CMAKE_INSTALL_DATADIR}/benchwatch)

install(TARGETS benchwatch)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
# What the manual links to.
install(DIRECTORY proto/benchwatch DESTINATION ${CMAKE_INSTALL_DOCDIR}/proto)
install(DIRECTORY clients/github-action clients/gitlab clients/jenkins
  DESTINATION ${CMAKE_INSTALL_DOCDIR}/clients
  PATTERN benchwatch-ci PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
    GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
install(DIRECTORY proto/benchwatch DESTINATION ${shared}/proto)
if(BENCHWATCH_SERVER)
  install(TARGETS benchwatchd)
  install(DIRECTORY deploy/grafana deploy/nginx deploy/prometheus DESTINATION ${shared})
endif()

# The client writes these itself, so it has to run on this machine.
function(benchwatch_install_completion shell path)
  set(script ${PROJECT_BINARY_DIR}/completion.${shell})
  add_custom_command(OUTPUT ${script} DEPENDS benchwatch
    COMMAND benchwatch completion ${shell} > ${script})
  add_custom_target(completion_${shell} ALL DEPENDS ${script})
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET path FILENAME name)
  install(FILES ${script} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} RENAME ${name})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  benchwatch_install_completion(bash bash-completion/completions/benchwatch)
  benchwatch_install_completion(fish fish/vendor_completions.d/benchwatch.fish)
  benchwatch_install_completion(zsh zsh/site-functions/_benchwatch)
endif()
