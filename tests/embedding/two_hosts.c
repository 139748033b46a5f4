/* two_hosts CONFIG CONFIG: takes the environment's locale, then exports the configs to first/ and second/ on
 * two hosts at once. Each thread prints a half before and after, in the locale that it then has. */
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <tarn/tarn.h>

typedef struct guest {
    const char *config, *folder;
    int32_t threads;
    pthread_barrier_t *both_loaded;
    tarn_status status;
    tarn_error error;
} guest;

/* Writes the config with an override in it beside the export's folder. */
static tarn_status save_edited(guest *self, const tarn_load_options *load)
{
    char path[64];
    snprintf(path, sizeof path, "%s.yaml", self->folder);
    char *text = tarn_config_edit(load, &self->error);
    FILE *file = text ? fopen(path, "w") : NULL;
    bool saved = file && fputs(text, file) >= 0;
    saved = file && fclose(file) == 0 && saved;
    free(text);
    return saved ? TARN_OK : TARN_FAILED;
}

static void *export_config(void *user)
{
    guest *self = user;
    double half = 0.5;
    printf("%.1f\n", half);
    static const char *const overrides[] = {"land.gain=0.45", NULL};
    tarn_host_options options = {.size = sizeof options, .threads = self->threads};
    tarn_load_options load = {.size = sizeof load, .path = self->config, .overrides = overrides};
    tarn_export_options export = {.size = sizeof export, .folder = self->folder};
    tarn_host *host = tarn_host_create(&options, &self->error);
    tarn_graph *graph = host ? tarn_graph_load(host, &load, &self->error) : NULL;
    pthread_barrier_wait(self->both_loaded);
    self->status = graph ? tarn_graph_export(graph, &export, &self->error) : self->error.status;
    if (self->status == TARN_OK) {
        self->status = save_edited(self, &load);
    }
    tarn_graph_release(graph);
    tarn_host_destroy(host);
    printf("%.1f\n", half);
    return NULL;
}

int main(int count, char **words)
{
    if (count != 3 || !setlocale(LC_ALL, "")) {
        fprintf(stderr, "give two configs, and a locale that exists\n");
        return EXIT_FAILURE;
    }
    pthread_barrier_t both_loaded;
    pthread_barrier_init(&both_loaded, NULL, 2);
    guest first = {.config = words[1], .folder = "first", .threads = 1, .both_loaded = &both_loaded};
    guest second = {.config = words[2], .folder = "second", .threads = 3, .both_loaded = &both_loaded};
    pthread_t other;
    if (pthread_create(&other, NULL, export_config, &second) != 0) {
        return EXIT_FAILURE;
    }
    export_config(&first);
    pthread_join(other, NULL);
    pthread_barrier_destroy(&both_loaded);
    if (first.status != TARN_OK || second.status != TARN_OK) {
        fprintf(stderr, "%s\n%s\n", first.error.message, second.error.message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
