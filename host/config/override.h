/* Overrides such as "hills.octaves=6": where in a document they lead, and applying them. */
#ifndef TARN_CONFIG_OVERRIDE_H
#define TARN_CONFIG_OVERRIDE_H

#include "config/document.h"

/* The keys of a config's top level; ends with NULL. */
extern const char *const CONFIG_SECTIONS[];

typedef struct config_override {
    config_value *steps[CONFIG_MAX_DEPTH]; /* keys and indices from the root, with short forms spelt out */
    int step_count;
    config_value *value;
} config_override;

/* Parses a whole config, which must be a map. */
tarn_status config_parse_root(config_context *context, const config_source *source, config_value **root);

/* Gives a config with no `view` the default one. */
tarn_status config_add_default_view(config_context *context, config_value *root);

/* An override that speaks of the default view adds that to `root`. */
tarn_status config_read_override(config_context *context, config_value *root, const char *text,
                                 config_override *override);
tarn_status config_apply_override(config_context *context, config_value *root,
                                  const config_override *override);

#endif
