#include "frame/asset_cache.h"

#include "raster/texturing/screen_mips.h"

#include <stdlib.h>

/* Long enough for a program that takes turns among a few scenes. */
enum { MAX_IDLE_FRAMES = 16 };

/* The assets are retained, so that their addresses cannot be given to others. */
struct cache_entry {
    const void *asset, *instances;
    unsigned options;
    int idle_frames;
    clustered_mesh *clusters;
    packed_texture *texels;
};

/* Frames ask in the same order each time, so the search starts where the last one ended. */
static const cache_entry *find(asset_cache *cache, const cache_entry *key) {
    for (size_t step = 0; step < cache->count; step++) {
        const size_t index = (cache->last_found + step) % cache->count;
        cache_entry *entry = &cache->entries[index];
        if (entry->asset == key->asset && entry->instances == key->instances &&
            entry->options == key->options) {
            cache->last_found = index;
            entry->idle_frames = 0;
            return entry;
        }
    }
    return NULL;
}

static bool make_room(asset_cache *cache) {
    if (cache->count < cache->capacity) {
        return true;
    }
    const size_t capacity = 2 * cache->capacity + 16;
    cache_entry *entries = realloc(cache->entries, capacity * sizeof *entries);
    if (entries) {
        cache->entries = entries;
        cache->capacity = capacity;
    }
    return entries != NULL;
}

static void keep(asset_cache *cache, const cache_entry *entry) {
    asset_retain(entry->asset);
    asset_retain(entry->instances);
    cache->entries[cache->count++] = *entry;
}

static void drop(const cache_entry *entry) {
    clusters_free(entry->clusters);
    free(entry->texels);
    asset_release(entry->asset);
    asset_release(entry->instances);
}

const clustered_mesh *cached_clusters(asset_cache *cache, const mesh *shape,
                                      const instance_list *instances, bool ordered, int threads) {
    cache_entry entry = {.asset = shape, .instances = instances, .options = ordered};
    const cache_entry *known = find(cache, &entry);
    if (known) {
        return known->clusters;
    }
    entry.clusters = make_room(cache) ? clusters_create(shape, instances, ordered, threads) : NULL;
    if (entry.clusters) {
        keep(cache, &entry);
    }
    return entry.clusters;
}

const packed_texture *cached_texture(asset_cache *cache, const texture *image, texture_form form,
                                     int threads) {
    cache_entry entry = {.asset = image,
                         .options = (unsigned)form.shifted_levels << 16 | form.shape << 8 |
                                    form.mips << 2 | (unsigned)form.averages_stored << 1 |
                                    form.is_decoded};
    const cache_entry *known = find(cache, &entry);
    if (known) {
        return known->texels;
    }
    entry.texels = make_room(cache) ? texture_pack(image, form, threads) : NULL;
    if (entry.texels) {
        keep(cache, &entry);
    }
    return entry.texels;
}

const packed_texture *cached_screen(asset_cache *cache, const packed_texture *picture) {
    if (cache->screen_source != picture->texels) {
        if (!pack_screen(picture, &cache->screen, &cache->screen_texels)) {
            return NULL;
        }
        cache->screen_source = picture->texels;
    }
    return &cache->screen;
}

void asset_cache_age(asset_cache *cache, bool keeps_screen) {
    size_t kept = 0;
    for (size_t i = 0; i < cache->count; i++) {
        cache_entry *entry = &cache->entries[i];
        const bool in_a_scene = asset_is_shared(entry->asset) &&
                                (!entry->instances || asset_is_shared(entry->instances));
        if (in_a_scene && entry->idle_frames++ < MAX_IDLE_FRAMES) {
            cache->entries[kept++] = *entry;
        } else {
            drop(entry);
        }
    }
    cache->count = kept;
    cache->screen_source = keeps_screen ? cache->screen_source : NULL;
}

void asset_cache_free(asset_cache *cache) {
    for (size_t i = 0; i < cache->count; i++) {
        drop(&cache->entries[i]);
    }
    free(cache->entries);
    scratch_free(&cache->screen_texels);
    *cache = (asset_cache){0};
}
