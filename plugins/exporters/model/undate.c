/* Finds the time stamps in the heads of Assimp's files. */
#include "undate.h"

#include <stdint.h>
#include <string.h>

enum { HEAD_BYTES = 2048 };

/* Overwrites what follows the first `key` in the file's head. */
static void overwrite(char *bytes, size_t size, const char *key, const void *value, size_t value_size)
{
    size_t head = size < HEAD_BYTES ? size : HEAD_BYTES;
    char *found = memmem(bytes, head, key, strlen(key));
    if (found && found + strlen(key) + value_size <= bytes + size) {
        memcpy(found + strlen(key), value, value_size);
    }
}

/* A binary record's name is followed by I and a 32-bit integer. */
void undate_fbx(char *bytes, size_t size)
{
    static const struct {
        const char *key;
        int32_t value;
    } fields[] = {{"YearI", 1970}, {"MonthI", 1}, {"DayI", 1}, {"HourI", 0}, {"MinuteI", 0}, {"SecondI", 0}};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        overwrite(bytes, size, fields[i].key, &fields[i].value, sizeof fields[i].value);
    }
}

void undate_collada(char *bytes, size_t size)
{
    static const char date[] = "1970-01-01T00:00:00";
    overwrite(bytes, size, "<created>", date, strlen(date));
    overwrite(bytes, size, "<modified>", date, strlen(date));
}
