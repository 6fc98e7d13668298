benchwatch_library(core_model deps::csv deps::pugixml deps::re2 deps::zlib)
