benchwatch_library(core_profile deps::csv deps::pugixml deps::re2 deps::zlib)
