/* Edits from the panel's rows to the saved file, and what happens when the file changes under them. */
#include "viewer/excerpt.h"
#include "viewer/form.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <tarn/device.h>
#include <unistd.h>

#include <cmocka.h>

#define CONFIG(land) "# Hills\nnodes:\n  land:  { use: " land " }  # the ground\n"

typedef struct bench {
    char folder[64], path[80];
    tarn_host *host;
    messages messages;
    project project;
    form form;
} bench;

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static const char *file_text(const bench *self)
{
    static char text[4096];
    FILE *file = fopen(self->path, "r");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static int set_up(void **state)
{
    bench *self = *state = calloc(1, sizeof *self);
    snprintf(self->folder, sizeof self->folder, "/tmp/tarn-editing-XXXXXX");
    snprintf(self->path, sizeof self->path, "%s/a.yaml", mkdtemp(self->folder));
    self->host =
        tarn_host_create(&(tarn_host_options){.size = sizeof(tarn_host_options), .threads = 1}, NULL);
    return self->host ? 0 : 1;
}

/* The folder can be removed only if no temporary file was left in it. */
static int tear_down(void **state)
{
    bench *self = *state;
    form_free(&self->form);
    project_close(&self->project);
    tarn_host_destroy(self->host);
    int failed = unlink(self->path) || rmdir(self->folder);
    free(self);
    return failed;
}

static document *open_config(bench *self, const char *text, const char *const *settings)
{
    write_file(self->path, text);
    tarn_load_options options = {.size = sizeof options, .path = self->path, .overrides = settings};
    tarn_error error = {0};
    project_open(&self->project, self->host, &options, &self->messages, &error);
    assert_string_equal(error.message, "");
    return &self->project.document;
}

static const char *saved(bench *self)
{
    tarn_error error = {0};
    document_save(&self->project.document, &error);
    assert_string_equal(error.message, "");
    return file_text(self);
}

static void change_file(bench *self, const char *text)
{
    write_file(self->path, text);
    assert_int_equal(document_adopt(&self->project.document, text, NULL), TARN_OK);
}

static form_row *row_of(bench *self, const char *node, const char *key)
{
    form_pick(&self->form, node);
    form_refresh(&self->form, &self->project);
    for (size_t i = 0; i < self->form.count; i++) {
        if (strcmp(self->form.rows[i].key, key) == 0) {
            return &self->form.rows[i];
        }
    }
    fail_msg("no row %s", key);
    return NULL;
}

static void a_drag_is_one_step_and_undo_reaches_past_a_save(void **state)
{
    document *config = open_config(*state, CONFIG("perlin, gain: 0.5"), NULL);
    document_set(config, "nodes.land.octaves", "3", EDIT_NEW);
    document_set(config, "nodes.land.gain", "0.45", EDIT_NEW);
    document_set(config, "nodes.land.gain", "0.4", EDIT_AMENDED);
    assert_string_equal(saved(*state), CONFIG("perlin, gain: 0.4, octaves: 3"));
    assert_true(document_undo(config));
    assert_string_equal(saved(*state), CONFIG("perlin, gain: 0.5, octaves: 3"));
    assert_true(document_undo(config));
    assert_false(document_undo(config));
    assert_true(document_redo(config));
    document_set(config, "nodes.land.gain", "0.7", EDIT_NEW);
    assert_false(document_redo(config));
    assert_string_equal(saved(*state), CONFIG("perlin, gain: 0.7, octaves: 3"));
}

static void a_save_keeps_permissions_and_leaves_out_the_command_line(void **state)
{
    static const char *const settings[] = {"land.octaves=2", NULL};
    bench *self = *state;
    document *config = open_config(self, CONFIG("perlin"), settings);
    assert_int_equal(chmod(self->path, 0640), 0);
    document_set(config, "nodes.land.gain", "0.4", EDIT_NEW);
    assert_string_equal(saved(self), CONFIG("perlin, gain: 0.4"));
    struct stat facts;
    assert_int_equal(stat(self->path, &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0640);
}

static void a_save_never_overwrites_changes_that_have_not_loaded(void **state)
{
    bench *self = *state;
    document *config = open_config(self, CONFIG("perlin"), NULL);
    document_set(config, "nodes.land.gain", "0.4", EDIT_NEW);
    write_file(self->path, CONFIG("perlin, half: typed"));
    tarn_error error;
    assert_int_equal(document_save(config, &error), TARN_FAILED);
    assert_non_null(strstr(error.message, "not saved"));
    assert_string_equal(file_text(self), CONFIG("perlin, half: typed"));
}

static void the_file_wins_only_where_it_changed_the_same_value(void **state)
{
    document *config = open_config(*state, CONFIG("perlin, gain: 0.5, octaves: 4"), NULL);
    document_set(config, "nodes.land.gain", "0.4", EDIT_NEW);
    document_set(config, "nodes.land.octaves", "6", EDIT_NEW);
    document_set(config, "nodes.land.amplitude", "9", EDIT_NEW);
    document_set(config, "nodes.land.wavelength", "70", EDIT_NEW);
    change_file(*state, CONFIG("perlin, wavelength: 80, gain: 0.55, octaves: 4"));
    assert_string_equal(saved(*state),
                        CONFIG("perlin, wavelength: 80, gain: 0.55, octaves: 6, amplitude: 9"));

    change_file(*state, CONFIG("perlin")); /* edits that were saved do not come back */
    assert_string_equal(saved(*state), CONFIG("perlin"));
}

static void edits_go_with_their_node(void **state)
{
    document *config = open_config(*state, CONFIG("perlin") "  other: { use: perlin }\n", NULL);
    document_set(config, "nodes.other.gain", "0.4", EDIT_NEW);
    document_set(config, "nodes.land.gain", "0.4", EDIT_NEW);
    document_set(config, "seed", "5", EDIT_NEW);
    change_file(*state, CONFIG("constant"));
    assert_string_equal(saved(*state), CONFIG("constant") "seed: 5\n");
}

static void rows_hold_the_values_and_write_them_as_a_person_would(void **state)
{
    bench *self = *state;
    open_config(
        self, CONFIG("perlin, gain: 0.425, octaves: 4") "view: [{ use: terrain, grass: '#336699' }]\n", NULL);
    form_row *row = row_of(self, "land", "nodes.land.gain");
    assert_float_equal(row->numbers[0], 0.425, 0);
    assert_int_equal(row->decimals, 3);
    row->numbers[0] = 0.1 + 0.2;
    form_commit(&self->form, row, &self->project, false);

    row = row_of(self, "land", "nodes.land.octaves");
    row->numbers[0] = 1.2;
    form_commit(&self->form, row, &self->project, false);

    row = row_of(self, "view.0", "view.0.grass");
    assert_float_equal(row->numbers[1], 0.4, 1e-6);
    row->numbers[0] = 1;
    form_commit(&self->form, row, &self->project, false);
    assert_string_equal(
        saved(self),
        CONFIG("perlin, gain: 0.3, octaves: 1") "view: [{ use: terrain, grass: \"#ff6699\" }]\n");
}

static void going_back_to_the_default_takes_the_key_out_of_the_file(void **state)
{
    bench *self = *state;
    document *config = open_config(self, CONFIG("perlin, gain: 0.4, octaves: 3"), NULL);
    form_reset(&self->form, row_of(self, "land", "nodes.land.gain"), &self->project);
    form_reset(&self->form, row_of(self, "land", "nodes.land.wavelength"), &self->project);
    assert_string_equal(saved(self), CONFIG("perlin, octaves: 3"));
    assert_true(document_undo(config) && document_undo(config));
    assert_string_equal(saved(self), CONFIG("perlin, gain: 0.4, octaves: 3"));
}

static void a_key_that_is_taken_out_leaves_comments_and_layout(void **state)
{
    static const char *const overrides[] = {"world.x=null", "world.y=null", NULL};
    static const char *const cases[][2] = {
        {"world: { x: 1, a: 2, y: 3 }\n", "world: { a: 2 }\n"},
        {"world: { a: 1, x: [2, 3], y: 4 } # all\n", "world: { a: 1 } # all\n"},
        {"world: {x: 1, y: 2}\n", "world: {}\n"},
        {"world: { a: 1,\n         x: 2 }\n", "world: { a: 1 }\n"},
        {"world: { a: 1,\n         x: 2, y: 3, b: 4 }\n", "world: { a: 1,\n         b: 4 }\n"},
        {"world: {\n  a: 1, # m\n  x: 2,\n  b: 3\n}\n", "world: {\n  a: 1, # m\n  b: 3\n}\n"},
        {"world:\n  x: 1\n  a: 2 # m\n  y:\n  - 3\n  - 4\n\nseed: 1\n", "world:\n  a: 2 # m\n\nseed: 1\n"},
        {"world:\n  a: 1\n  # wide\n  x: 2 # m\n", "world:\n  a: 1\n  # wide\n  # m\n"},
        {"world:\r\n  a: 1\r\n  x: 2\r\n  y: 3\r\n", "world:\r\n  a: 1\r\n"},
        {"world:\n  x: |\n    long\n  y: 1\n  a: 2\n", "world:\n  a: 2\n"},
        {"world:\n  x: 1\nseed: 1\n", "world: {}\nseed: 1\n"},
        /* What is merged in or aliased can only be hidden. */
        {"nodes: &n { x: 1 }\nworld: { <<: *n, x: 2 }\n", "nodes: &n { x: 1 }\nworld: { <<: *n, x: null }\n"},
        {"world: { x: &x 1 }\nseed: *x\n", "world: { x: &x null }\nseed: 1\n"},
    };
    open_config(*state, CONFIG("perlin"), NULL);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        tarn_error error = {0};
        tarn_load_options options = {.size = sizeof options, .text = cases[i][0], .overrides = overrides};
        char *text = tarn_config_edit(&options, &error);
        assert_string_equal(text ? text : error.message, cases[i][1]);
        free(text);
    }
}

static void keys_are_taken_out_and_put_in_by_one_save(void **state)
{
    document *config = open_config(
        *state, CONFIG("perlin, gain: 0.4") "view:\n- hour: 9\n  azimuth: 5\n  use: sky\n  elevation: 20\n",
        NULL);
    const char *const edits[][2] = {{"nodes.land.gain", "null"},  {"nodes.land.octaves", "2"},
                                    {"view.0.hour", "null"},      {"view.0.azimuth", "null"},
                                    {"view.0.elevation", "null"}, {"seed", "4"}};
    for (size_t i = 0; i < sizeof edits / sizeof edits[0]; i++) {
        document_set(config, edits[i][0], edits[i][1], EDIT_NEW);
    }
    assert_string_equal(saved(*state), CONFIG("perlin, octaves: 2") "view:\n- use: sky\nseed: 4\n");

    change_file(*state, "view:\n- a: 1\n  b: 2\n- c: 3\n");
    document_set(config, "view.0.a", "null", EDIT_NEW);
    document_set(config, "view.0.b", "null", EDIT_NEW);
    assert_string_equal(saved(*state), "view:\n- {}\n- c: 3\n");
}

static const char *refusal(bench *self)
{
    static tarn_error error;
    assert_null(document_load(&self->project.document, self->host, true, NULL, &error));
    return error.message;
}

static void a_number_out_of_range_is_refused_in_the_panels_terms(void **state)
{
    bench *self = *state;
    open_config(self, CONFIG("perlin"), NULL);
    form_row *row = row_of(self, "land", "nodes.land.gain");
    row->numbers[0] = -5;
    form_commit(&self->form, row, &self->project, false);
    const char *message = refusal(self);
    assert_ptr_equal(strstr(message, "land.gain: "), message);
    assert_non_null(strstr(message, "-5"));
    assert_null(strchr(message, '\n'));
}

static void a_refused_option_of_the_command_line_is_still_called_one(void **state)
{
    static const char *const settings[] = {"land.gain=0.3", NULL};
    open_config(*state, CONFIG("perlin"), settings);
    change_file(*state, CONFIG("constant"));
    assert_non_null(strstr(refusal(*state), "--set: "));
}

static void type_into(bench *self, const char *node, const char *key, const char *text)
{
    form_row *row = row_of(self, node, key);
    assert_true(row->is_unset);
    snprintf(row->text, sizeof row->text, "%s", text);
    form_enter(&self->form, row, &self->project);
}

static void a_value_that_is_not_set_takes_what_is_typed_and_nothing_else(void **state)
{
    bench *self = *state;
    open_config(self, CONFIG("perlin") "view: [{ use: camera }]\n", NULL);
    type_into(self, "view.0", "view.0.height", "");
    assert_null(messages_notice(&self->messages));
    const char *const wrong[] = {"tall", "1 2", "nan", "3 km"};
    for (size_t i = 0; i < sizeof wrong / sizeof wrong[0]; i++) {
        type_into(self, "view.0", "view.0.height", wrong[i]);
        assert_non_null(strstr(messages_notice(&self->messages)->message, wrong[i]));
    }
    type_into(self, "view.0", "view.0.position", "4");
    assert_int_equal(document_version(&self->project.document), 0);

    type_into(self, "view.0", "view.0.height", "12.5 m");
    type_into(self, "view.0", "view.0.position", "4, -6");
    assert_string_equal(saved(self),
                        CONFIG("perlin") "view: [{ use: camera, height: 12.5, position: [4, -6] }]\n");
}

static void a_splat_is_previewed_by_its_colour(void **state)
{
    bench *self = *state;
    open_config(self, CONFIG("perlin") "  cover: { use: splat, in: land }\n", NULL);
    assert_string_equal(preview_first_output(tarn_graph_node(self->project.graph, 0)), "land");
    assert_string_equal(preview_first_output(tarn_graph_node(self->project.graph, 1)), "cover.colour");
}

static void the_caret_stays_under_its_word_in_a_box_of_any_width(void **state)
{
    bench *self = *state;
    open_config(self, CONFIG("perlin"), NULL);
    const char *const configs[] = {
        CONFIG("perlin, Zain: 1, wavelength: 900, amplitude: 120, octaves: 3, lacunarity: 2"),
        CONFIG("perlin, wavelength: 900, amplitude: 120, Zain: 1, octaves: 3, lacunarity: 2"),
        "nodes: { land: { use: perlin, wavelength: 900, amplitude: 120, octaves: 3, Zain: 1 } }",
    };
    for (size_t i = 0; i < sizeof configs / sizeof configs[0]; i++) {
        change_file(self, configs[i]);
        const char *message = refusal(self);
        for (size_t columns = 24; columns < 140; columns++) {
            char fitted[sizeof(tarn_error)];
            excerpt_fit(message, columns, fitted, sizeof fitted);
            const char *line = strchr(fitted, '\n') + 1;
            const char *carets = strchr(line, '\n') + 1;
            assert_memory_equal(fitted, message, (size_t)(line - fitted));
            assert_true(strcspn(line, "\n") <= columns && strlen(carets) <= columns);
            assert_memory_equal(line + strcspn(carets, "^"), "Zain", 4);
        }
    }
}

static void an_input_is_offered_no_cycle(void **state)
{
    bench *self = *state;
    open_config(self,
                CONFIG("terrace, in: hills") "  hills: { use: perlin }\n  soft: { use: blur, in: land }\n",
                NULL);
    const form_row *row = row_of(self, "land", "nodes.land.in");
    assert_string_equal(row->text, "hills");
    const char *const names[] = {"hills", "land", "soft"};
    for (int i = 0; i < 3; i++) {
        tarn_output output;
        assert_int_equal(tarn_graph_find(self->project.graph, names[i], &output, NULL), TARN_OK);
        assert_int_equal(form_accepts(&self->form, row, output), i == 0);
    }
}

/* Writing a row back as it is must give the node that there was, in lists left to their default too. */
static void every_row_means_what_it_shows(void **state)
{
    bench *self = *state;
    document *config =
        open_config(self,
                    CONFIG("perlin") "  cover: { use: splat, in: land }\n"
                                     "  named: { use: splat, in: land, layers: { a: {}, b: {} } }\n"
                                     "  bent: { use: curve, in: land, points: [[0, 1], [2, 3]] }\n",
                    NULL);
    const char *const nodes[] = {"land", "cover", "named", "bent", "view.0", "view.1"};
    for (size_t node = 0; node < sizeof nodes / sizeof nodes[0]; node++) {
        form_pick(&self->form, nodes[node]);
        form_refresh(&self->form, &self->project);
        assert_true(self->form.count > 3);
        for (const form_row *row = self->form.rows; row < self->form.rows + self->form.count; row++) {
            if (row->kind == ROW_HEADING || row->kind == ROW_FIXED || row->is_unset) {
                continue;
            }
            form_commit(&self->form, row, &self->project, false);
            tarn_error error = {0};
            tarn_graph *graph = document_load(config, self->host, true, NULL, &error);
            assert_string_equal(error.message, "");
            for (int32_t i = 0; i < tarn_graph_node_count(graph); i++) {
                if (tarn_graph_node(graph, i)->key.low != tarn_graph_node(self->project.graph, i)->key.low) {
                    fail_msg("writing %s changed %s", row->key, tarn_graph_node(graph, i)->name);
                }
            }
            tarn_graph_release(graph);
            assert_true(document_undo(config));
            assert_int_equal(document_version(config), 0);
        }
    }
}

static void every_strip_of_the_noise_lab_follows_one_node_and_runs_on_the_gpu(void **state)
{
    bench *self = *state;
    char *text = tarn_config_edit(
        &(tarn_load_options){.size = sizeof(tarn_load_options), .path = CONFIGS "/noise-lab.yaml"}, NULL);
    document *config = open_config(self, text, NULL);
    free(text);
    document_set(config, "nodes.land.wavelength", "500", EDIT_NEW);
    tarn_graph *edited = document_load(config, self->host, true, NULL, NULL);
    int strips = 0;
    for (int32_t node = 0; node < tarn_graph_node_count(edited); node++) {
        const tarn_node_info *info = tarn_graph_node(edited, node);
        assert_true(info->key.low != tarn_graph_node(self->project.graph, node)->key.low);
        if (strcmp(info->type_name, "map") == 0) {
            assert_true(tarn_graph_runs_on_device(edited, info->inputs[1]));
            strips++;
        }
    }
    assert_int_equal(strips, 5);
    tarn_graph_release(edited);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_drag_is_one_step_and_undo_reaches_past_a_save),
        TEST(a_save_keeps_permissions_and_leaves_out_the_command_line),
        TEST(a_save_never_overwrites_changes_that_have_not_loaded),
        TEST(the_file_wins_only_where_it_changed_the_same_value),
        TEST(edits_go_with_their_node),
        TEST(rows_hold_the_values_and_write_them_as_a_person_would),
        TEST(going_back_to_the_default_takes_the_key_out_of_the_file),
        TEST(a_key_that_is_taken_out_leaves_comments_and_layout),
        TEST(keys_are_taken_out_and_put_in_by_one_save),
        TEST(a_number_out_of_range_is_refused_in_the_panels_terms),
        TEST(a_refused_option_of_the_command_line_is_still_called_one),
        TEST(a_value_that_is_not_set_takes_what_is_typed_and_nothing_else),
        TEST(a_splat_is_previewed_by_its_colour),
        TEST(the_caret_stays_under_its_word_in_a_box_of_any_width),
        TEST(an_input_is_offered_no_cycle),
        TEST(every_row_means_what_it_shows),
        TEST(every_strip_of_the_noise_lab_follows_one_node_and_runs_on_the_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
