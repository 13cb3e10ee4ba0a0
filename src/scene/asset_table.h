/* Assets by name: those that a user supplies from memory, and those that a scene has loaded. */
#ifndef SCENE_ASSET_TABLE_H
#define SCENE_ASSET_TABLE_H

#include "scene/assets.h"

typedef enum {
    ASSET_MESH,
    ASSET_TEXTURE,
    ASSET_INSTANCES,
    ASSET_INSTANCE_DATA,
    ASSET_FILE,
    ASSET_PROGRAM,
    ASSET_TEXT_STAGE
} asset_kind;

typedef struct {
    asset_kind kind;
    char *name;
    const void *asset;
} asset_entry;

/* Empty when zero-filled. It holds a reference to each asset. */
typedef struct tide_assets {
    asset_entry *entries;
    size_t count;
} asset_table;

/* Null if there is none, or no table. */
const void *asset_table_find(const asset_table *table, asset_kind kind, const char *name);

/* Replaces any asset of that kind and name. */
bool asset_table_put(asset_table *table, asset_kind kind, const char *name, const void *asset,
                     failure *error);

void asset_table_clear(asset_table *table);

#endif
