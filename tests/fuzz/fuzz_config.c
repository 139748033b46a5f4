/* Fuzzes the config loader. An input is a config, then any overrides, each after a byte of 1. A config
 * that loads must give the same graph once its overrides have been saved into it. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <tarn/tarn.h>
#include <unistd.h>

enum { MOST_OVERRIDES = 4, SEPARATOR = 1 };

static tarn_host *host;
static int config_file;
static char config_path[64];

static void set_up(void)
{
    tarn_host_options options = {
        .size = sizeof options, .threads = 1, .plugin_dirs = (const char *const[]){TEST_PLUGINS, NULL}};
    host = tarn_host_create(&options, NULL);
    config_file = memfd_create("config", 0);
    snprintf(config_path, sizeof config_path, "/proc/self/fd/%d", config_file);
    if (!host || config_file < 0) {
        abort();
    }
}

static void require(bool holds, const char *text)
{
    if (!holds) {
        fprintf(stderr, "%s\n", text);
        abort();
    }
}

static void compare_with_saved(const tarn_graph *graph, const char *saved)
{
    tarn_error error;
    tarn_load_options options = {.size = sizeof options, .path = config_path, .text = saved};
    tarn_graph *again = tarn_graph_load(host, &options, &error);
    require(again != NULL, error.message);
    require(tarn_graph_node_count(again) == tarn_graph_node_count(graph), saved);
    uint64_t keys = 0; /* in any order */
    for (int32_t i = 0; i < tarn_graph_node_count(graph); i++) {
        keys += tarn_graph_node(graph, i)->key.low - tarn_graph_node(again, i)->key.low;
    }
    require(keys == 0, saved);
    tarn_graph_release(again);
}

static void try_config(const char *const *overrides)
{
    tarn_error error = {0};
    tarn_load_options options = {.size = sizeof options, .path = config_path, .overrides = overrides};
    tarn_graph *graph = tarn_graph_load(host, &options, &error);
    require(graph || (error.status != TARN_OK && error.message[0]), "a refusal has no message");
    char *saved = tarn_config_edit(&options, NULL);
    if (graph && saved && !strstr(saved, "file")) { /* an override's file is sought elsewhere */
        compare_with_saved(graph, saved);
    }
    free(saved);
    tarn_graph_release(graph);
}

/* With no slash, written or escaped, a config cannot name the files of the machine that it runs on. */
static void remove_slashes(char *text, size_t size)
{
    bool escapes = memchr(text, '\\', size) != NULL;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '/' || (escapes && text[i] == '2')) {
            text[i] = '3';
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!host) {
        set_up();
    }
    char *text = calloc(size + 1, 1);
    require(text != NULL, "out of memory");
    memcpy(text, data, size);
    remove_slashes(text, size);
    const char *overrides[MOST_OVERRIDES + 1] = {0};
    size_t length = size;
    for (size_t i = 0, count = 0; i < size && count < MOST_OVERRIDES; i++) {
        if (text[i] == SEPARATOR) {
            length = count ? length : i;
            text[i] = '\0';
            overrides[count++] = text + i + 1;
        }
    }
    require(ftruncate(config_file, 0) == 0 && pwrite(config_file, text, length, 0) == (ssize_t)length,
            "cannot write the config");
    try_config(overrides);
    free(text);
    return 0;
}
