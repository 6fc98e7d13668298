benchwatch_library(core_model deps::pugixml deps::re2 deps::zlib)
