#include "config/names.h"

#include <string.h>
#include <xxhash.h>

enum { FIRST_ROOM = 8 };

typedef struct name_slot {
    const char *name;
    void *value;
} name_slot;

static name_slot *slot_for(const name_table *table, const char *name)
{
    size_t index = XXH3_64bits(name, strlen(name)) % table->room;
    while (table->slots[index].name && strcmp(table->slots[index].name, name) != 0) {
        index = (index + 1) % table->room;
    }
    return &table->slots[index];
}

void *names_find(const name_table *table, const char *name)
{
    return table->room ? slot_for(table, name)->value : NULL;
}

void **names_claim(name_table *table, arena *memory, const char *name)
{
    if (2 * table->count >= table->room) {
        name_table larger = {.count = table->count, .room = table->room ? 2 * table->room : FIRST_ROOM};
        larger.slots = ARENA_NEW(memory, name_slot, larger.room);
        if (!larger.slots) {
            return NULL;
        }
        for (size_t i = 0; i < table->room; i++) {
            if (table->slots[i].name) {
                *slot_for(&larger, table->slots[i].name) = table->slots[i];
            }
        }
        *table = larger;
    }
    name_slot *slot = slot_for(table, name);
    table->count += slot->name == NULL;
    slot->name = name;
    return &slot->value;
}
