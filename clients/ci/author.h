// Who is at work, for the record of a decision.
#ifndef CLIENTS_CI_AUTHOR_H_
#define CLIENTS_CI_AUTHOR_H_

#include <string>

#include "clients/ci/variables.h"

namespace benchwatch::ci {

// Whoever started the CI job, else git's user, else the login name, or empty.
std::string FindAuthor(const Variables& variables = ProcessVariables());

}  // namespace benchwatch::ci

#endif  // CLIENTS_CI_AUTHOR_H_
