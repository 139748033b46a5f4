/* A loaded graph's lifetime, and what callers may ask of it. */
#include <stdio.h>
#include <stdlib.h>

#include "eval/call.h"
#include "graph/builder.h"

enum { TEXT_BYTES = 768 };

tarn_graph *tarn_graph_retain(tarn_graph *graph)
{
    atomic_fetch_add(&graph->references, 1);
    return graph;
}

void tarn_graph_release(tarn_graph *graph)
{
    if (!graph || atomic_fetch_sub(&graph->references, 1) != 1) {
        return;
    }
    if (graph->run) {
        graph_run_destroy(graph);
    }
    for (int32_t i = graph->node_count - 1; i >= 0; i--) {
        graph_node *node = &graph->nodes[i];
        if (node->setup.state && node->info.type->release) {
            call_release(node);
        }
    }
    arena_free(&graph->memory);
    free(graph);
}

const tarn_world *tarn_graph_world(const tarn_graph *graph)
{
    return &graph->world;
}

uint64_t tarn_graph_seed(const tarn_graph *graph)
{
    return graph->seed;
}

int32_t tarn_graph_node_count(const tarn_graph *graph)
{
    return graph->node_count;
}

const tarn_node_info *tarn_graph_node(const tarn_graph *graph, int32_t node)
{
    return node >= 0 && node < graph->node_count ? &graph->nodes[node].info : NULL;
}

const char *const *tarn_graph_files(const tarn_graph *graph)
{
    return graph->files;
}

int32_t graph_find_port(const tarn_node_info *info, const char *name, char *why_not, size_t size)
{
    suggestion search = {.word = name};
    for (int32_t port = 0; info->type->outputs[port].name; port++) {
        const tarn_port *output = &info->type->outputs[port];
        if (output->internal) {
            continue;
        }
        if (!name || strcmp(output->name, name) == 0) {
            return port;
        }
        suggestion_offer(&search, output->name);
    }
    snprintf(why_not, size, "'%s' (%s) has no output '%.80s'%s", info->name, info->type_name,
             name ? name : "", suggestion_text(&search, "it has"));
    return -1;
}

int32_t graph_find_land(const tarn_graph *graph)
{
    int32_t last = -1;
    for (int32_t i = 0; i < graph->node_count; i++) {
        const tarn_node_info *info = &graph->nodes[i].info;
        if (info->output_count && info->outputs[0]->meaning == TARN_HEIGHT && !info->implied) {
            if (strcmp(info->name, "land") == 0) {
                return i;
            }
            last = i;
        }
    }
    return last;
}

tarn_status tarn_graph_find(const tarn_graph *graph, const char *name, tarn_output *output, tarn_error *error)
{
    if (!name) {
        *output = (tarn_output){graph_find_land(graph), 0};
        return output->node >= 0 ? TARN_OK
                                 : error_set(error, TARN_BAD_CONFIG, "the config has no height node");
    }
    char text[TEXT_BYTES];
    size_t length = strcspn(name, ".");
    snprintf(text, sizeof text, "%.*s", (int)length, name);
    for (int32_t i = 0; i < graph->node_count; i++) {
        const tarn_node_info *info = &graph->nodes[i].info;
        if (info->output_count && strcmp(info->name, text) == 0) {
            const char *port = name[length] ? name + length + 1 : NULL;
            *output = (tarn_output){i, graph_find_port(info, port, text, sizeof text)};
            return output->port >= 0 ? TARN_OK : error_set(error, TARN_BAD_CONFIG, "%s", text);
        }
    }
    suggestion search = {.word = text};
    for (int32_t i = 0; i < graph->node_count; i++) {
        if (graph->nodes[i].info.output_count && !graph->nodes[i].info.implied) {
            suggestion_offer(&search, graph->nodes[i].info.name);
        }
    }
    return error_set(error, TARN_BAD_CONFIG, "the config has no node '%s'%s", text,
                     suggestion_text(&search, "its nodes are"));
}

/* Follows "layers.2.slope" or "layers[2].slope" as far as the config goes. */
static config_place place_of(const config_value *value, const char *param)
{
    while (param && *param) {
        char step[TEXT_BYTES];
        size_t length = strcspn(param, ".[]");
        snprintf(step, sizeof step, "%.*s", (int)length, param);
        const config_value *child = config_child(value, step);
        if (!child) {
            break;
        }
        value = child;
        param += length + strspn(param + length, ".[]");
    }
    bool by_key = value->key && (value->form == CONFIG_MAP || (value->form == CONFIG_LIST && !value->flow));
    return by_key ? value->key->place : value->place;
}

tarn_status graph_node_error(const tarn_graph *graph, const graph_node *node, const char *param,
                             tarn_status status, const char *message, tarn_error *error)
{
    const tarn_node_info *info = &node->info;
    if (status == TARN_BAD_CONFIG) {
        return config_fail(error, place_of(node->entry, param), "%s (%s): %s", info->name, info->type_name,
                           message);
    }
    const config_source *source = node->entry->place.source;
    return error_set(error, status, "%s: %s (%s): %s",
                     source->origin == FROM_FILE ? source->name : graph->name, info->name, info->type_name,
                     message);
}
