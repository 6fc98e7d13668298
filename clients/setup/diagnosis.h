// Checks each link between a CI job and the comment on its pull request.
#ifndef CLIENTS_SETUP_DIAGNOSIS_H_
#define CLIENTS_SETUP_DIAGNOSIS_H_

#include "api/client/client.h"
#include "benchwatch/v1/setup.pb.h"

namespace benchwatch::setup {

// From this machine and its working directory. It stores nothing.
v1::Diagnosis Diagnose(client::Client& server);

}  // namespace benchwatch::setup

#endif  // CLIENTS_SETUP_DIAGNOSIS_H_
