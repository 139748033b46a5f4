/* A config's top level, and overrides such as "hills.octaves=6". */
#ifndef TARN_CONFIG_OVERRIDE_H
#define TARN_CONFIG_OVERRIDE_H

#include "config/document.h"

/* Parses a whole config, which must be a map, and applies the overrides: NULL, or a list that ends so. */
tarn_status config_read(config_context *context, const config_source *source, const char *const *overrides,
                        config_value **root);

/* Gives a config with no `view` the default one. */
tarn_status config_add_default_view(config_context *context, config_value *root);

#endif
