add_library(tarn_foliage STATIC foliage_material.c foliage_species.c)
target_include_directories(tarn_foliage PUBLIC .)
target_link_libraries(tarn_foliage PUBLIC Tarn::sdk)
