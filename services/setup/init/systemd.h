// The package's service, benchwatchd.service.
#ifndef SERVICES_SETUP_INIT_SYSTEMD_H_
#define SERVICES_SETUP_INIT_SYSTEMD_H_

#include <string>

namespace benchwatch::setup {

// False also where systemd does not run, or has no such service.
bool ServiceUsesConfig(const std::string& path);

// False if systemctl fails, which then says why itself.
bool RestartService();

bool ServiceIsActive();

// Sets the variables of the service's EnvironmentFile, if there is one. The
// config may name them, and one may be the operator's token.
void LoadServiceVariables(const std::string& path);

}  // namespace benchwatch::setup

#endif  // SERVICES_SETUP_INIT_SYSTEMD_H_
