/* Writes overrides into a config's text. The text is parsed, compared with the wanted document, and
 * changed only where the two differ. A change to an anchored value also shows in its aliases, so this is
 * repeated until the text parses to just what is wanted. */
#include <stdio.h>
#include <stdlib.h>

#include "config/override.h"

enum { MOST_ROUNDS = 6 };

typedef struct editor {
    const char *text;
    size_t copied; /* bytes of it that have been copied or replaced */
    const char *line_end;
    FILE *out;
} editor;

static void copy_up_to(editor *self, size_t end)
{
    if (end > self->copied) {
        fwrite(self->text + self->copied, 1, end - self->copied, self->out);
        self->copied = end;
    }
}

static bool can_be_plain(const config_value *scalar)
{
    const char *text = scalar->text;
    for (const char *letter = text; *letter; letter++) {
        if ((unsigned char)*letter < ' ' || *letter == '\x7F') {
            return false;
        }
    }
    return !scalar->quoted && !strpbrk(text, ",[]{}#:?") && strcmp(text, "-") != 0;
}

static void write_scalar(FILE *out, const config_value *scalar)
{
    if (can_be_plain(scalar)) {
        fputs(scalar->text, out);
        return;
    }
    fputc('"', out);
    for (const unsigned char *letter = (const unsigned char *)scalar->text; *letter; letter++) {
        if (*letter < ' ' || *letter == '\x7F') {
            fprintf(out, "\\x%02X", *letter);
        } else {
            fprintf(out, "%s%c", *letter == '"' || *letter == '\\' ? "\\" : "", *letter);
        }
    }
    fputc('"', out);
}

static void write_flow(FILE *out, const config_value *value);

static void write_item(FILE *out, const config_value *item)
{
    if (item->key) {
        write_scalar(out, item->key);
        fputs(": ", out);
    }
    write_flow(out, item);
}

static void write_flow(FILE *out, const config_value *value)
{
    if (value->form == CONFIG_SCALAR) {
        write_scalar(out, value);
        return;
    }
    bool is_map = value->form == CONFIG_MAP;
    fputs(is_map ? "{ " : "[", out);
    for (uint32_t i = 0; i < value->count; i++) {
        fputs(i ? ", " : "", out);
        write_item(out, value->items[i]);
    }
    fputs(is_map ? " }" : "]", out);
}

/* Where a value itself starts, after its anchor, its tag and any comment. */
static size_t body_start(const editor *self, const config_value *value)
{
    const char *text = self->text;
    size_t at = value->place.start;
    while (at < value->place.end && strchr("&!#", text[at])) {
        at += strcspn(text + at, text[at] == '#' ? "\r\n" : " \t\r\n,]}");
        at += strspn(text + at, " \t\r\n");
    }
    return at < value->place.end ? at : value->place.end;
}

static bool starts_line(const editor *self, size_t at)
{
    return at == 0 || self->text[at - 1] == '\n' || self->text[at - 1] == '\r';
}

static int column_of(const editor *self, size_t at)
{
    int column = 0;
    for (; !starts_line(self, at); at--) {
        column++;
    }
    return column;
}

static void replace(editor *self, const config_value *old, const config_value *wanted)
{
    size_t start = body_start(self, old);
    bool is_block = old->form != CONFIG_SCALAR && !old->flow && !old->alias;
    bool level_with_key =
        is_block && old->key && column_of(self, start) <= column_of(self, old->key->place.start);
    copy_up_to(self, start);
    fputs(level_with_key ? "  " : config_is_empty(old) && !old->alias ? " " : "", self->out);
    write_flow(self->out, wanted);
    /* A scalar in a block takes its last line's end with it. */
    fputs(old->place.end > start && starts_line(self, old->place.end) ? self->line_end : "", self->out);
    self->copied = old->place.end;
}

static void append_in_flow(editor *self, const config_value *parent, const config_value *item, bool is_first)
{
    bool follows = parent->items_end || !is_first;
    copy_up_to(self, parent->items_end ? parent->items_end : body_start(self, parent) + 1);
    fputs(follows ? ", " : "", self->out);
    write_item(self->out, item);
}

static void append_in_block(editor *self, const config_value *parent, const config_value *item)
{
    size_t end = parent->items_end;
    bool on_new_line = starts_line(self, end);
    int indent = column_of(self, body_start(self, parent));
    copy_up_to(self, on_new_line ? end : end + strcspn(self->text + end, "\r\n"));
    fprintf(self->out, "%s%*s%s", on_new_line ? "" : self->line_end, indent, "", item->key ? "" : "- ");
    if (item->key && item->form == CONFIG_LIST && item->count && item->items[0]->form == CONFIG_MAP) {
        write_scalar(self->out, item->key);
        fputc(':', self->out);
        for (uint32_t i = 0; i < item->count; i++) {
            fprintf(self->out, "%s%*s  - ", self->line_end, indent, "");
            write_flow(self->out, item->items[i]);
        }
    } else {
        write_item(self->out, item);
    }
    fputs(on_new_line ? self->line_end : "", self->out);
}

/* What stands in `other` where `parent` has its item `index`, or NULL. */
static const config_value *counterpart(const config_value *parent, uint32_t index, const config_value *other)
{
    const config_value *same_place = index < other->count ? other->items[index] : NULL;
    if (parent->form == CONFIG_LIST) {
        return same_place;
    }
    const char *key = parent->items[index]->key->text;
    return same_place && strcmp(same_place->key->text, key) == 0 ? same_place : config_member(other, key);
}

static bool only_grows(const config_value *old, const config_value *wanted)
{
    bool grows = old->form == wanted->form && old->form != CONFIG_SCALAR;
    for (uint32_t i = 0; grows && i < old->count; i++) {
        grows = counterpart(old, i, wanted) != NULL;
    }
    return grows;
}

/* An alias of a map becomes a merge of it, with what differs beside that. */
static void extend_alias(editor *self, const config_value *old, const config_value *wanted)
{
    copy_up_to(self, old->place.start);
    fputs("{ <<: ", self->out);
    copy_up_to(self, old->place.end);
    for (uint32_t i = 0; i < wanted->count; i++) {
        const config_value *had = counterpart(wanted, i, old);
        if (!had || !config_equal(had, wanted->items[i])) {
            fputs(", ", self->out);
            write_item(self->out, wanted->items[i]);
        }
    }
    fputs(" }", self->out);
}

static void reconcile(editor *self, const config_value *old, const config_value *wanted)
{
    if (config_equal(old, wanted)) {
        return;
    }
    if (!only_grows(old, wanted) || (old->alias && old->form == CONFIG_LIST)) {
        replace(self, old, wanted);
        return;
    }
    if (old->alias) {
        extend_alias(self, old, wanted);
        return;
    }
    for (uint32_t i = 0; i < old->count && !old->items[i]->merged; i++) {
        reconcile(self, old->items[i], counterpart(old, i, wanted));
    }
    bool is_first = true;
    for (uint32_t i = 0; i < wanted->count; i++) {
        const config_value *had = counterpart(wanted, i, old);
        if (had && (!had->merged || config_equal(had, wanted->items[i]))) {
            continue;
        }
        if (old->flow) {
            append_in_flow(self, old, wanted->items[i], is_first);
        } else {
            append_in_block(self, old, wanted->items[i]);
        }
        is_first = false;
    }
}

static char *rewrite(const config_source *source, const config_value *old, const config_value *wanted)
{
    const char *first_end = source->text + strcspn(source->text, "\r\n");
    char *text = NULL;
    size_t length = 0;
    editor self = {source->text, 0,
                   first_end[0] != '\r'   ? "\n"
                   : first_end[1] == '\n' ? "\r\n"
                                          : "\r",
                   open_memstream(&text, &length)};
    if (!self.out) {
        return NULL;
    }
    fputs(source->marked ? "\xEF\xBB\xBF" : "", self.out);
    reconcile(&self, old, wanted);
    copy_up_to(&self, source->length);
    bool failed = ferror(self.out);
    if (fclose(self.out) != 0 || failed) {
        free(text);
        return NULL;
    }
    return text;
}

/* `text` holds the last round's result, if there was a round. */
static tarn_status edit(config_context *context, const tarn_load_options *options, char **text)
{
    const config_source *source = NULL;
    config_value *wanted = NULL;
    TARN_TRY(config_open(context, options->path, options->text, &source));
    TARN_TRY(config_read(context, source, options->overrides, &wanted));
    const char *name = source->name;
    tarn_status status = TARN_OK;
    for (int round = 0; round < MOST_ROUNDS && status == TARN_OK; round++) {
        config_value *old = NULL;
        context->value_count = 0;
        status = config_parse(context, source, 0, &old);
        if (status != TARN_OK) {
            break;
        }
        free(*text);
        *text = rewrite(source, old, wanted);
        if (!*text || config_equal(old, wanted)) {
            return *text ? TARN_OK : error_no_memory(context->error);
        }
        status = config_wrap(context, FROM_FILE, name, *text, &source);
    }
    return status == TARN_NO_MEMORY
               ? status
               : error_set(context->error, TARN_BAD_CONFIG,
                           "%s: these values cannot be written in without breaking the config, as when they "
                           "replace an anchor that is still used; make the change by hand",
                           name);
}

char *tarn_config_edit(const tarn_load_options *options, tarn_error *error)
{
    tarn_load_options own;
    copy_options(&own, sizeof own, options);
    arena memory = {0};
    config_context context = {&memory, error, 0};
    char *text = NULL;
    if (edit(&context, &own, &text) != TARN_OK) {
        free(text);
        text = NULL;
    }
    arena_free(&memory);
    return text;
}
