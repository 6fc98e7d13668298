// The database's URL: what libpqxx is given, and what an error may say of it.
#ifndef STORAGE_DATABASE_CONNECTION_STRING_H_
#define STORAGE_DATABASE_CONNECTION_STRING_H_

#include <string>

namespace benchwatch::storage {

// `url` is a URL, key=value settings or a database's name. Returns it as
// key=value settings, with time limits where it has none. A malformed one comes
// back unchanged.
std::string WithDefaultSettings(const std::string& url);

// Says why a connection failed, with no part of its password. `message` is
// libpq's error, which quotes what it could not parse, and the host, port, user
// and database. Any of these is a piece of the password if `url` has a slip.
std::string DescribeConnectionError(const std::string& url,
                                    const std::string& message);

}  // namespace benchwatch::storage

#endif  // STORAGE_DATABASE_CONNECTION_STRING_H_
