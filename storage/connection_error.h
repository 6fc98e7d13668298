// Saying why a connection failed, with no part of its password.
#ifndef STORAGE_CONNECTION_ERROR_H_
#define STORAGE_CONNECTION_ERROR_H_

#include <string>

namespace benchwatch::storage {

// `url` is a URL or key=value settings, and `message` is libpq's error for it.
// That quotes what libpq could not parse, and the host, port, user and database
// that it found, any of which is a piece of the password if `url` has a slip.
std::string DescribeConnectionError(const std::string& url,
                                    const std::string& message);

}  // namespace benchwatch::storage

#endif  // STORAGE_CONNECTION_ERROR_H_
