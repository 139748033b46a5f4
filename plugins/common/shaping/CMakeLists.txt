add_library(tarn_shaping INTERFACE)
target_include_directories(tarn_shaping INTERFACE ..)
